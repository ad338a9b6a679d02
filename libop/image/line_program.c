#include "libop/image/line_program.h"

#include <dwarf.h>

#define BYTES_BETWEEN_MARKS 256

enum step {
	ROW,
	END_OF_SEQUENCE,
	END_OF_PROGRAM
};

static const struct op_line_state first_state = { .file = 1, .line = 1 };

bool op_line_header_read(struct op_cursor *section, struct op_line_header *header)
{
	uint64_t length = op_cursor_u32(section);
	struct op_cursor table, fields;

	header->offset_size = length == UINT32_MAX ? 8 : 4;
	table = op_cursor_slice(section, length == UINT32_MAX ? op_cursor_u64(section) : length, 1);
	header->version = op_cursor_u16(&table);
	if (header->version >= 5)
		op_cursor_u16(&table); /* the sizes of addresses and segment selectors */
	fields = op_cursor_slice(&table, op_cursor_sized(&table, header->offset_size), 1);
	header->address_step = op_cursor_u8(&fields);
	if (header->version >= 4)
		op_cursor_u8(&fields); /* operations in a VLIW instruction */
	op_cursor_u8(&fields);	       /* default_is_stmt */
	header->line_base = (int8_t)op_cursor_u8(&fields);
	header->line_range = op_cursor_u8(&fields);
	header->opcode_base = op_cursor_u8(&fields);
	header->operand_counts = op_cursor_take(&fields, header->opcode_base - 1);
	header->names = fields;
	header->program = table;
	return !fields.overrun && header->version >= 2 && header->version <= 5 &&
	       header->line_range;
}

/* Runs @program up to its next row.  It is inlined to keep its state in registers. */
G_ALWAYS_INLINE static inline enum step run(const struct op_line_header *header,
					    struct op_cursor *program, struct op_line_state *state)
{
	while (op_cursor_left(program)) {
		unsigned opcode = op_cursor_u8(program);
		struct op_cursor extended;

		if (opcode >= header->opcode_base) {
			opcode -= header->opcode_base;
			state->address +=
				(uint64_t)(opcode / header->line_range) * header->address_step;
			state->line += header->line_base + opcode % header->line_range;
			return ROW;
		}
		/* Half of all opcodes, and quicker here than through the switch. */
		if (opcode == DW_LNS_set_column) {
			op_cursor_varint(program);
			continue;
		}
		switch (opcode) {
		case 0:
			extended = op_cursor_slice(program, op_cursor_varint(program), 1);
			opcode = op_cursor_u8(&extended);
			if (opcode == DW_LNE_end_sequence)
				return END_OF_SEQUENCE;
			if (opcode == DW_LNE_set_address)
				state->address =
					op_cursor_sized(&extended, op_cursor_left(&extended));
			break;
		case DW_LNS_copy:
			return ROW;
		case DW_LNS_advance_pc:
			state->address += op_cursor_varint(program) * header->address_step;
			break;
		case DW_LNS_advance_line:
			state->line += op_cursor_signed_varint(program);
			break;
		case DW_LNS_set_file:
			state->file = op_cursor_varint(program);
			break;
		case DW_LNS_const_add_pc:
			state->address +=
				(uint64_t)((255 - header->opcode_base) / header->line_range) *
				header->address_step;
			break;
		case DW_LNS_fixed_advance_pc:
			state->address += op_cursor_u16(program);
			break;
		default:
			for (unsigned i = header->operand_counts[opcode - 1]; i; i--)
				op_cursor_varint(program);
		}
	}
	return END_OF_PROGRAM;
}

/* Marks the rows of the sequence at @from, and returns where it ends; 0 if it does not. */
static uint64_t mark_sequence(const struct op_line_header *header, struct op_cursor *from,
			      GArray *marks)
{
	struct op_line_state state = first_state;
	struct op_cursor program = *from;
	size_t next_mark = 0;
	enum step step;

	while ((step = run(header, &program, &state)) == ROW) {
		if (program.pos >= next_mark) {
			struct op_line_state mark = { state.address, program.pos, state.file,
						      state.line };

			g_array_append_val(marks, mark);
			next_mark = program.pos + BYTES_BETWEEN_MARKS;
		}
	}
	from->pos = program.pos;
	return step == END_OF_SEQUENCE ? state.address : 0;
}

void op_line_program_index(const struct op_line_header *header, const op_dwarf *dwarf,
			   GArray *sequences, GArray *marks)
{
	for (struct op_cursor program = header->program; op_cursor_left(&program);) {
		struct op_line_sequence sequence = { .first_mark = marks->len };

		sequence.span.end = mark_sequence(header, &program, marks);
		sequence.marks = marks->len - sequence.first_mark;
		if (!sequence.marks)
			continue;
		sequence.span.start =
			g_array_index(marks, struct op_line_state, sequence.first_mark).address;
		if (op_dwarf_is_code(dwarf, sequence.span))
			g_array_append_val(sequences, sequence);
		else
			g_array_set_size(marks, sequence.first_mark);
	}
}

struct op_line_state op_line_program_find(const struct op_line_header *header,
					  const struct op_line_sequence *sequence,
					  const GArray *marks, uint64_t address)
{
	const struct op_line_state *own =
		&g_array_index(marks, struct op_line_state, sequence->first_mark);
	size_t before = op_count_up_to(own, sequence->marks, sizeof(*own), address);
	struct op_line_state found = own[MAX(before, 1) - 1], next = found;
	struct op_cursor program = header->program;

	op_cursor_seek(&program, found.pos);
	while (run(header, &program, &next) == ROW && next.address <= address)
		found = next;
	return found;
}

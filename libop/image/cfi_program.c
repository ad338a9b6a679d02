#include "libop/image/cfi_program.h"

#include <dwarf.h>

/* Compilers remember one row at a time. */
#define MOST_REMEMBERED_ROWS 8
/* Three instructions have their first operand in these bits of their opcode. */
#define OPERAND_BITS 0x3f

enum state {
	UNCHANGED,
	UNDEFINED,
	PLACED,
};

struct column {
	enum state state;
	struct op_cfi_place place; /* its expression is borrowed */
};

struct row {
	struct column columns[OP_CFI_OTHER + 1];
};

struct machine {
	const struct op_cfi_entry *entry;
	uint64_t address;
	struct row row, initial;
	struct row *remembered;
	unsigned remembered_count;
};

static uint8_t read_register(struct op_cursor *program)
{
	return op_cfi_register(op_cursor_varint(program));
}

static uint64_t read_offset(const struct machine *machine, struct op_cursor *program,
			    bool is_signed)
{
	return (is_signed ? (uint64_t)op_cursor_signed_varint(program) :
			    op_cursor_varint(program)) *
	       (uint64_t)machine->entry->data_step;
}

static void place(struct machine *machine, uint8_t target, uint8_t base, uint64_t offset,
		  bool in_memory)
{
	machine->row.columns[target] =
		(struct column){ PLACED, { target, base, in_memory, .offset = (int64_t)offset } };
}

/* The offset stays: assembly code, as in libgcrypt, returns to it with DW_CFA_def_cfa_register. */
static void place_by_expression(struct machine *machine, uint8_t target, struct op_cursor *program,
				bool in_memory)
{
	struct op_cursor bytes = op_cursor_slice(program, op_cursor_varint(program), 1);
	int64_t offset = machine->row.columns[target].place.offset;

	machine->row.columns[target] = (struct column){
		bytes.size ? PLACED : UNDEFINED,
		{ target, .in_memory = in_memory, .expression_size = bytes.size, .offset = offset,
		  .expression = bytes.data },
	};
}

/* The instructions that begin with the register that they are about.  False for others. */
static bool describe_register(struct machine *machine, uint8_t opcode, struct op_cursor *program)
{
	uint8_t target = opcode > OPERAND_BITS ? op_cfi_register(opcode & OPERAND_BITS) :
						 read_register(program);
	struct column *column = &machine->row.columns[target];

	switch (opcode > OPERAND_BITS ? opcode & ~OPERAND_BITS : opcode) {
	case DW_CFA_offset:
	case DW_CFA_offset_extended:
	case DW_CFA_offset_extended_sf:
		place(machine, target, OP_CFI_CFA,
		      read_offset(machine, program, opcode == DW_CFA_offset_extended_sf), true);
		return true;
	case DW_CFA_GNU_negative_offset_extended:
		place(machine, target, OP_CFI_CFA, -read_offset(machine, program, false), true);
		return true;
	case DW_CFA_val_offset:
	case DW_CFA_val_offset_sf:
		place(machine, target, OP_CFI_CFA,
		      read_offset(machine, program, opcode == DW_CFA_val_offset_sf), false);
		return true;
	case DW_CFA_register:
		place(machine, target, read_register(program), 0, false);
		return true;
	case DW_CFA_expression:
	case DW_CFA_val_expression:
		place_by_expression(machine, target, program, opcode == DW_CFA_expression);
		return true;
	case DW_CFA_restore:
	case DW_CFA_restore_extended:
		*column = machine->initial.columns[target];
		return true;
	case DW_CFA_undefined:
	case DW_CFA_same_value:
		column->state = opcode == DW_CFA_undefined ? UNDEFINED : UNCHANGED;
		return true;
	default:
		return false;
	}
}

static bool describe_cfa(struct machine *machine, uint8_t opcode, struct op_cursor *program)
{
	const struct op_cfi_place *cfa = &machine->row.columns[OP_CFI_CFA].place;
	bool keeps_base = opcode == DW_CFA_def_cfa_offset || opcode == DW_CFA_def_cfa_offset_sf;
	uint8_t base = keeps_base ? cfa->base : read_register(program);
	uint64_t offset = cfa->offset;

	if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_offset)
		offset = op_cursor_varint(program);
	else if (opcode != DW_CFA_def_cfa_register)
		offset = read_offset(machine, program, true);
	if (keeps_base && cfa->expression)
		return false;
	place(machine, OP_CFI_CFA, base, offset, false);
	return true;
}

static bool advance(struct machine *machine, uint64_t steps)
{
	machine->address += steps * machine->entry->code_step;
	return true;
}

static bool execute(struct machine *machine, uint8_t opcode, struct op_cursor *program)
{
	if ((opcode & ~OPERAND_BITS) == DW_CFA_advance_loc)
		return advance(machine, opcode & OPERAND_BITS);
	switch (opcode) {
	case DW_CFA_nop:
		return true;
	case DW_CFA_advance_loc1:
		return advance(machine, op_cursor_u8(program));
	case DW_CFA_advance_loc2:
		return advance(machine, op_cursor_u16(program));
	case DW_CFA_advance_loc4:
		return advance(machine, op_cursor_u32(program));
	case DW_CFA_set_loc:
		machine->address = op_cfi_entry_read_address(machine->entry, program);
		return true;
	case DW_CFA_def_cfa:
	case DW_CFA_def_cfa_sf:
	case DW_CFA_def_cfa_register:
	case DW_CFA_def_cfa_offset:
	case DW_CFA_def_cfa_offset_sf:
		return describe_cfa(machine, opcode, program);
	case DW_CFA_def_cfa_expression:
		place_by_expression(machine, OP_CFI_CFA, program, false);
		return true;
	case DW_CFA_remember_state:
		if (machine->remembered_count == MOST_REMEMBERED_ROWS)
			return false;
		machine->remembered[machine->remembered_count++] = machine->row;
		return true;
	case DW_CFA_restore_state:
		if (!machine->remembered_count)
			return false;
		machine->row = machine->remembered[--machine->remembered_count];
		return true;
	case DW_CFA_GNU_args_size:
		op_cursor_varint(program);
		return true;
	default:
		return describe_register(machine, opcode, program);
	}
}

static bool run(struct machine *machine, struct op_cursor program, uint64_t address)
{
	while (op_cursor_left(&program) && machine->address <= address)
		if (!execute(machine, op_cursor_u8(&program), &program) || program.overrun)
			return false;
	return true;
}

static struct op_frame_rule *rule_of(const struct row *row, const struct op_cfi_entry *entry)
{
	struct op_cfi_place places[OP_CFI_REGISTERS + 1] = { row->columns[OP_CFI_CFA].place };
	struct op_frame_rule head = {
		.is_outermost = row->columns[entry->return_register].state == UNDEFINED,
		.is_signal = entry->is_signal,
		.return_register = entry->return_register,
		.count = 1,
	};

	for (unsigned i = 0; i < OP_CFI_REGISTERS; i++)
		if (row->columns[i].state == PLACED)
			places[head.count++] = row->columns[i].place;
	return op_frame_rule_new(&head, places);
}

struct op_frame_rule *op_cfi_program_run(const struct op_cfi_entry *entry, uint64_t address)
{
	struct row remembered[MOST_REMEMBERED_ROWS];
	struct machine machine = { entry, entry->span.start, .remembered = remembered };

	if (entry->return_register >= OP_CFI_REGISTERS ||
	    !run(&machine, entry->common_program, address))
		return NULL;
	machine.initial = machine.row;
	if (!run(&machine, entry->program, address) ||
	    machine.row.columns[OP_CFI_CFA].state != PLACED)
		return NULL;
	return rule_of(&machine.row, entry);
}

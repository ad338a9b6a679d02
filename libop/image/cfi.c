#include "libop/image/cfi.h"

#include <dwarf.h>
#include <stdlib.h>

struct op_cfi {
	const op_elf_file *file;
	op_debug_file_finder *find_debug_file;
	void *finder_data;
	Dwarf_CFI *eh_frame;
	Dwarf *dwarf; /* only if it has a .debug_frame */
	bool dwarf_sought;
};

struct op_frame_rule *op_frame_rule_new(const struct op_frame_rule *head,
					const struct op_cfi_place *places)
{
	struct op_frame_rule *rule = g_malloc(sizeof(*rule) + head->count * sizeof(*places));

	*rule = *head;
	for (unsigned i = 0; i < head->count; i++)
		rule->places[i] = places[i];
	return rule;
}

void op_frame_rule_free(struct op_frame_rule *rule)
{
	for (unsigned i = 0; rule && i < rule->count; i++)
		g_free(rule->places[i].expression);
	g_free(rule);
}

op_cfi *op_cfi_new(const op_elf_file *file, op_debug_file_finder *find_debug_file, void *data)
{
	op_cfi *cfi = g_new0(op_cfi, 1);

	cfi->file = file;
	cfi->find_debug_file = find_debug_file;
	cfi->finder_data = data;
	cfi->eh_frame = dwarf_getcfi_elf(file->elf);
	if (!op_elf_file_unchanged(file)) {
		g_clear_pointer(&cfi->eh_frame, dwarf_cfi_end);
		cfi->dwarf_sought = true;
	}
	return cfi;
}

void op_cfi_free(op_cfi *cfi)
{
	dwarf_cfi_end(cfi->eh_frame);
	dwarf_end(cfi->dwarf);
	g_free(cfi);
}

static bool has_debug_frame(const op_elf_file *file)
{
	GElf_Shdr header;

	return file && (op_elf_find_section(file, ".debug_frame", &header) ||
			op_elf_find_section(file, ".zdebug_frame", &header));
}

/* Opening DWARF reads all of its sections, so that is put off until one of them is needed. */
static Dwarf_CFI *debug_frame(op_cfi *cfi)
{
	if (!cfi->dwarf_sought) {
		const op_elf_file *file = cfi->file;

		if (!has_debug_frame(file))
			file = cfi->find_debug_file(cfi->finder_data);
		if (has_debug_frame(file) && op_elf_file_unchanged(file))
			cfi->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
		cfi->dwarf_sought = true;
	}
	return cfi->dwarf ? dwarf_getcfi(cfi->dwarf) : NULL;
}

/* libdw words every rule as an expression.  Nearly all are a register and an offset. */
static struct op_cfi_place read_place(uint8_t target, const Dwarf_Op *ops, size_t length)
{
	bool is_value = ops[length - 1].atom == DW_OP_stack_value;
	struct op_cfi_place place = { target, OP_CFI_CFA,
				      .in_memory = target != OP_CFI_CFA && !is_value };

	length -= is_value;
	if (length == 1 && (ops->atom == DW_OP_bregx || ops->atom == DW_OP_regx) &&
	    ops->number < OP_CFI_REGISTERS) {
		place.base = ops->number;
		place.offset = ops->atom == DW_OP_bregx ? (int64_t)ops->number2 : 0;
		place.in_memory &= ops->atom == DW_OP_bregx;
	} else if (length == 2 && ops->atom == DW_OP_call_frame_cfa &&
		   ops[1].atom == DW_OP_plus_uconst) {
		place.offset = (int64_t)ops[1].number;
	} else if (length != 1 || ops->atom != DW_OP_call_frame_cfa) {
		place.expression = g_memdup2(ops, length * sizeof(*ops));
		place.expression_length = length;
	}
	return place;
}

static struct op_frame_rule *read_rule(Dwarf_Frame *frame)
{
	struct op_cfi_place places[OP_CFI_REGISTERS + 1];
	struct op_frame_rule head = { 0 };
	int return_register = dwarf_frame_info(frame, NULL, NULL, &head.is_signal);
	Dwarf_Op room[3], *ops;
	size_t length;

	if (return_register < 0 || return_register >= OP_CFI_REGISTERS ||
	    dwarf_frame_cfa(frame, &ops, &length) || !length)
		return NULL;
	head.return_register = return_register;
	places[head.count++] = read_place(OP_CFI_CFA, ops, length);
	for (int i = 0; i < OP_CFI_REGISTERS; i++) {
		if (dwarf_frame_register(frame, i, room, &ops, &length))
			continue;
		if (length)
			places[head.count++] = read_place(i, ops, length);
		else if (i == return_register)
			head.is_outermost = ops; /* "undefined", as opposed to "the same" */
	}
	return op_frame_rule_new(&head, places);
}

static struct op_frame_rule *find_rule(Dwarf_CFI *table, uint64_t address)
{
	Dwarf_Frame *frame;
	struct op_frame_rule *rule;

	if (!table || dwarf_cfi_addrframe(table, address, &frame))
		return NULL;
	rule = read_rule(frame);
	free(frame);
	return rule;
}

struct op_frame_rule *op_cfi_rule(op_cfi *cfi, uint64_t address)
{
	struct op_frame_rule *rule = find_rule(cfi->eh_frame, address);

	return rule ? rule : find_rule(debug_frame(cfi), address);
}

#include "libop/convert/unwind.h"

#include <dwarf.h>
#include <unistd.h>

/* The code at an entry point is a few instructions, which often have no CFI. */
#define ENTRY_CODE_SIZE 80
#define MOST_OPERANDS 16
#define LARGEST_FRAME (1 << 20)

uint64_t op_sampled_stack_pointer(const struct op_sample *sample)
{
	const struct op_unwind_arch *arch = op_unwind_arch(sample->regs_abi);
	uint64_t bit = arch ? UINT64_C(1) << arch->sampled_as[arch->sp] : 0;
	struct op_cursor regs = sample->regs;

	if (!(sample->regs_mask & bit))
		return 0;
	op_cursor_slice(&regs, __builtin_popcountll(sample->regs_mask & (bit - 1)), sizeof(bit));
	return op_cursor_u64(&regs);
}

bool op_unwinder_start(op_unwinder *unwinder, const struct op_sample *sample)
{
	const struct op_unwind_arch *arch = op_unwind_arch(sample->regs_abi);
	struct op_cursor regs = sample->regs;
	uint64_t sampled[64] = { 0 };

	if (!arch)
		return false;
	*unwinder = (op_unwinder){ .arch = arch,
				   .stack = sample->stack,
				   .stack_is_cut = sample->stack.size == sample->stack_room };
	for (uint64_t left = sample->regs_mask; left; left &= left - 1)
		sampled[__builtin_ctzll(left)] = op_cursor_u64(&regs);
	for (unsigned i = 0; i < arch->register_count; i++) {
		if (sample->regs_mask >> arch->sampled_as[i] & 1) {
			unwinder->registers[i] = sampled[arch->sampled_as[i]];
			unwinder->known |= 1U << i;
		}
	}
	unwinder->stack_start = unwinder->registers[arch->sp];
	return unwinder->known >> arch->sp & unwinder->known >> arch->ip & 1;
}

static void read_bare_code(const op_elf_file *file, uint64_t address, struct op_bare_code *code)
{
	GElf_Shdr header;
	const char *section = op_elf_code_section(file, address, &header);

	if (section && pread(file->fd, &code->bytes, sizeof(code->bytes),
			     (off_t)(address - header.sh_addr + header.sh_offset -
				     sizeof(code->bytes.before))) > 0)
		code->section = section;
}

/* Some linkers give a library the start of its text as an entry point; start files go there. */
static bool is_entry_code(op_image *image, uint64_t entry, uint64_t address)
{
	struct op_symbol symbol;

	return entry && address - entry < ENTRY_CODE_SIZE &&
	       (!op_image_find_symbol(image, address, &symbol) || strstr(symbol.name, "start"));
}

/* A signal handler returns to the first byte of a function, whose CFI may start only there. */
static struct op_frame_rule *find_trampoline_rule(op_image *image, uint64_t address)
{
	struct op_frame_rule *rule = op_cfi_rule(op_image_cfi(image), address);

	if (rule && !rule->is_signal)
		g_clear_pointer(&rule, g_free);
	return rule;
}

struct op_frame_rule *op_unwinder_find_rule(const op_unwinder *unwinder, op_image *image,
					    uint64_t key)
{
	const op_elf_file *file = image ? op_image_file(image) : NULL;
	struct op_bare_code code = { .section = "", .is_return = unwinder->is_return };
	GElf_Ehdr header;

	if (file && gelf_getehdr(file->elf, &header) &&
	    header.e_machine == unwinder->arch->machine) {
		uint64_t address = op_image_address(image, key - code.is_return);
		struct op_frame_rule *rule = op_cfi_rule(op_image_cfi(image), address);

		if (!rule && code.is_return)
			rule = find_trampoline_rule(image, address + 1);
		if (rule)
			return rule;
		if (file->fd >= 0 && is_entry_code(image, header.e_entry, address))
			return op_frame_rule_new(&(struct op_frame_rule){ .is_outermost = true },
						 NULL);
		read_bare_code(file, address + code.is_return, &code);
	}
	return unwinder->arch->guess_rule(unwinder->arch, &code);
}

static inline bool stop(op_unwinder *unwinder, enum op_stack_end end)
{
	unwinder->end = end;
	return false;
}

static inline bool stop_outside_copy(op_unwinder *unwinder)
{
	return stop(unwinder, unwinder->stack_is_cut ? OP_STACK_TOO_LARGE : OP_STACK_UNTOUCHED);
}

static inline bool load(op_unwinder *unwinder, uint64_t address, uint64_t *value)
{
	struct op_cursor stack = unwinder->stack;

	op_cursor_seek(&stack, address - unwinder->stack_start);
	*value = unwinder->arch->word_size == sizeof(uint64_t) ? op_cursor_u64(&stack) :
								 op_cursor_u32(&stack);
	return !stack.overrun || stop_outside_copy(unwinder);
}

static inline bool add_to_register(op_unwinder *unwinder, uint8_t number, uint64_t offset,
				   uint64_t *value)
{
	if (!(unwinder->known >> number & 1))
		return stop(unwinder, OP_STACK_NO_RULE);
	*value = unwinder->registers[number] + offset;
	return true;
}

static bool calculate(uint8_t operation, uint64_t *left, uint64_t right)
{
	switch (operation) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_shl:
		*left = right < 64 ? *left << right : 0;
		return true;
	case DW_OP_ge:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	default:
		return false;
	}
}

/* False, having read nothing, unless @operation pushes a constant. */
static bool read_constant(uint8_t operation, struct op_cursor *expression, uint64_t *value)
{
	unsigned size, unused_bits;

	if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31) {
		*value = operation - DW_OP_lit0;
	} else if (operation == DW_OP_constu || operation == DW_OP_consts) {
		*value = operation == DW_OP_constu ? op_cursor_varint(expression) :
						     (uint64_t)op_cursor_signed_varint(expression);
	} else if (operation >= DW_OP_const1u && operation <= DW_OP_const8s) {
		/* For each size there is an unsigned operation, and then a signed one. */
		size = 1U << (operation - DW_OP_const1u) / 2;
		unused_bits = 64 - 8 * size;
		*value = size == 1 ? op_cursor_u8(expression) :
			 size == 2 ? op_cursor_u16(expression) :
				     op_cursor_sized(expression, size);
		if ((operation - DW_OP_const1u) % 2)
			*value = (int64_t)(*value << unused_bits) >> unused_bits;
	} else {
		return false;
	}
	return true;
}

/*
 * Knows the operations that compilers, linkers and assembly code use for the PLT, signal frames
 * and realigned stacks.  @top is the last of *@depth operands, and has room for another above it.
 */
static bool operate(op_unwinder *unwinder, struct op_cursor *expression, uint64_t *top,
		    unsigned *depth)
{
	uint8_t operation = op_cursor_u8(expression);
	unsigned before = (*depth)++;

	if (operation == DW_OP_bregx || (operation >= DW_OP_breg0 && operation <= DW_OP_breg31)) {
		uint8_t base = op_cfi_register(operation == DW_OP_bregx ?
						       op_cursor_varint(expression) :
						       (uint64_t)operation - DW_OP_breg0);

		return add_to_register(unwinder, base, op_cursor_signed_varint(expression),
				       top + 1);
	}
	if (read_constant(operation, expression, top + 1))
		return true;
	*depth = before;
	if (before && operation == DW_OP_deref)
		return load(unwinder, *top, top);
	if (before && operation == DW_OP_plus_uconst)
		return calculate(DW_OP_plus, top, op_cursor_varint(expression));
	*depth = before - 1;
	return (before && operation == DW_OP_drop) ||
	       (before > 1 && calculate(operation, top - 1, *top)) ||
	       stop(unwinder, OP_STACK_NO_RULE);
}

static bool evaluate(op_unwinder *unwinder, const struct op_cfi_place *place, uint64_t *value)
{
	struct op_cursor expression =
		op_cursor_over(place->expression, place->expression_size, false);
	/* The expression of any register but the CFA starts with that as its first operand. */
	uint64_t operands[MOST_OPERANDS + 1] = { 0, unwinder->registers[OP_CFI_CFA] };
	unsigned depth = place->target != OP_CFI_CFA;

	while (op_cursor_left(&expression)) {
		if (depth == MOST_OPERANDS)
			return stop(unwinder, OP_STACK_NO_RULE);
		if (!operate(unwinder, &expression, &operands[depth], &depth))
			return false;
	}
	*value = operands[depth];
	return (depth && !expression.overrun) || stop(unwinder, OP_STACK_NO_RULE);
}

static inline bool recover(op_unwinder *unwinder, const struct op_cfi_place *place, uint64_t *value)
{
	if (place->expression ? !evaluate(unwinder, place, value) :
				!add_to_register(unwinder, place->base, place->offset, value))
		return false;
	if (!place->in_memory)
		return true;
	/* An epilogue has popped it back into its register; compilers do not bother to say so. */
	if (*value < unwinder->stack_start && place->target != unwinder->arch->ip)
		return add_to_register(unwinder, place->target, 0, value);
	return load(unwinder, *value, value);
}

/* All values are found from this frame's registers, so none is changed until all are. */
static bool apply(op_unwinder *unwinder, const struct op_frame_rule *rule)
{
	uint64_t values[OP_CFI_REGISTERS + 1], *registers = unwinder->registers;
	uint32_t found = 0, missing = 0;

	if (!recover(unwinder, &rule->places[0], &registers[OP_CFI_CFA]))
		return false;
	unwinder->known |= 1U << OP_CFI_CFA;
	for (unsigned i = 1; i < rule->count; i++) {
		const struct op_cfi_place *place = &rule->places[i];

		values[i] = 0;
		if (recover(unwinder, place, &values[i]))
			found |= 1U << place->target;
		else if (place->target == rule->return_register)
			return false;
		else
			missing |= 1U << place->target;
	}
	registers[unwinder->arch->sp] = registers[OP_CFI_CFA];
	for (unsigned i = 1; i < rule->count; i++)
		registers[rule->places[i].target] = values[i];
	registers[unwinder->arch->ip] = registers[rule->return_register];
	unwinder->known = (unwinder->known | found) & ~missing;
	return true;
}

/* Whether the frame pointer can be one.  In code that keeps none, it holds anything at all. */
static bool check_frame_pointer(op_unwinder *unwinder)
{
	const struct op_unwind_arch *arch = unwinder->arch;
	uint64_t fp = unwinder->registers[arch->fp], sp = unwinder->registers[arch->sp];

	if (!fp && unwinder->came_by_guess)
		return stop(unwinder, OP_STACK_WHOLE);
	return (fp >= sp && fp - sp < LARGEST_FRAME && fp % arch->word_size == 0) ||
	       stop(unwinder, OP_STACK_NO_RULE);
}

bool op_unwinder_step(op_unwinder *unwinder, const struct op_frame_rule *rule)
{
	const struct op_unwind_arch *arch = unwinder->arch;
	uint64_t old_sp = unwinder->registers[arch->sp], sp;

	if (rule->is_outermost)
		return stop(unwinder, OP_STACK_WHOLE);
	if (rule->is_guessed && rule->places[0].base == arch->fp && !check_frame_pointer(unwinder))
		return false;
	if (!apply(unwinder, rule))
		return false;
	sp = unwinder->registers[arch->sp];
	/* Every step must get further up the copy, so that no rule can make the walk endless. */
	if (sp < old_sp + (unwinder->is_return || rule->is_signal) ||
	    sp - unwinder->stack_start > unwinder->stack.size) {
		if (rule->is_signal)
			return stop(unwinder, OP_STACK_ELSEWHERE);
		return sp > old_sp ? stop_outside_copy(unwinder) : stop(unwinder, OP_STACK_NO_RULE);
	}
	if (!op_unwinder_address(unwinder))
		return stop(unwinder, rule->is_guessed && unwinder->registers[arch->fp] ?
					      OP_STACK_NO_RULE :
					      OP_STACK_WHOLE);
	unwinder->is_return = !rule->is_signal;
	unwinder->came_by_guess = rule->is_guessed;
	return true;
}

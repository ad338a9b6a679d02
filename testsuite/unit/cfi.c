#include "libop/image/cfi.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

#include "libop/image/cfi_program.h"
#include "testsuite/unit/unit.h"

#define START 0x1000
#define RETURN 16

static struct op_frame_rule *run(const uint8_t *program, size_t size, uint64_t offset)
{
	static const uint8_t common[] = { DW_CFA_def_cfa, 7, 8, DW_CFA_offset | RETURN, 1 };
	const struct op_cfi_entry entry = {
		.span = { START, UINT64_MAX },
		.common_program = op_cursor_over(common, sizeof(common), false),
		.program = op_cursor_over(program, size, false),
		.code_step = 1,
		.data_step = -8,
		.return_register = RETURN,
	};

	return op_cfi_program_run(&entry, START + offset);
}

static const struct op_cfi_place *place_of(const struct op_frame_rule *rule, uint8_t target)
{
	for (unsigned i = 0; i < rule->count; i++)
		if (rule->places[i].target == target)
			return &rule->places[i];
	return NULL;
}

static void check_rule(const uint8_t *program, size_t size, uint64_t offset, int64_t cfa_offset,
		       bool saves_register_6)
{
	g_autofree struct op_frame_rule *rule = run(program, size, offset);

	g_assert_cmpint(rule->places[0].offset, ==, cfa_offset);
	g_assert_cmpint(place_of(rule, RETURN)->offset, ==, -8);
	g_assert_cmpuint(rule->count, ==, 2 + saves_register_6);
}

UNIT_TEST(cfi, an_early_return_is_undone)
{
	static const char text[] = "\x41\x0e\x10\x86\x02" /* at 1: a push of register 6 */
				   "\x44\x0a\xc6\x0e\x08" /* at 5: remember, and its pop */
				   "\x41\x0b";		  /* at 6: restore */
	const uint8_t *program = (const uint8_t *)text;

	check_rule(program, strlen(text), 0, 8, false);
	check_rule(program, strlen(text), 4, 16, true);
	check_rule(program, strlen(text), 5, 8, false);
	check_rule(program, strlen(text), 6, 16, true);
}

UNIT_TEST(cfi, the_offset_of_the_cfa_outlasts_an_expression)
{
	static const char text[] = "\x0e\x38"	      /* an offset of 56 */
				   "\x0f\x02\x77\x10" /* an expression */
				   "\x0d\x07";	      /* register 7 again */

	check_rule((const uint8_t *)text, strlen(text), 0, 56, false);
}

UNIT_TEST(cfi, a_vast_register_number_costs_nothing)
{
	static const uint8_t program[] = { DW_CFA_offset_extended, 0xff, 0xff, 0xff, 0xff, 0x7, 1 };

	check_rule(program, sizeof(program), 0, 8, false);
}

UNIT_TEST(cfi, damage_gives_no_rule)
{
	static const uint8_t cut[] = { DW_CFA_def_cfa_offset, 0x80 }, unknown[] = { 0x3f, 1 };
	static const uint8_t forgotten[] = { DW_CFA_restore_state };
	uint8_t endless[1000];

	memset(endless, DW_CFA_remember_state, sizeof(endless));
	g_assert_null(run(cut, sizeof(cut), 0));
	g_assert_null(run(unknown, sizeof(unknown), 0));
	g_assert_null(run(forgotten, sizeof(forgotten), 0));
	g_assert_null(run(endless, sizeof(endless), 0));
}

static void compare_register(const struct op_frame_rule *rule, Dwarf_Frame *frame, int number)
{
	const struct op_cfi_place *place = place_of(rule, number);
	Dwarf_Op room[3], *ops;
	size_t length;

	g_assert_cmpint(dwarf_frame_register(frame, number, room, &ops, &length), ==, 0);
	if (number == rule->return_register)
		g_assert_true(rule->is_outermost == (ops && !length));
	/* libdw adds the rule of the ABI that the stack pointer is the CFA. */
	if (!ops || !length) {
		g_assert_null(place);
	} else if (!place) {
		g_assert_true(length == 2 && ops[1].atom == DW_OP_stack_value);
	} else if (!place->expression && place->base == OP_CFI_CFA) {
		g_assert_cmpint(place->offset, ==, length > 1 ? ops[1].number : 0);
		g_assert_true(place->in_memory == (ops[length - 1].atom != DW_OP_stack_value));
	} else if (place->expression) {
		g_assert_cmpuint(place->expression[0], ==, ops[1].atom);
	} else {
		g_assert_cmpuint(place->base, ==, op_cfi_register(ops->number));
	}
}

static void compare_rule(const struct op_frame_rule *rule, Dwarf_Frame *frame)
{
	const struct op_cfi_place *cfa = rule->places;
	bool is_signal;
	Dwarf_Op *ops;
	size_t length;

	g_assert_cmpint(dwarf_frame_info(frame, NULL, NULL, &is_signal), ==, rule->return_register);
	g_assert_true(is_signal == rule->is_signal);
	g_assert_cmpint(dwarf_frame_cfa(frame, &ops, &length), ==, 0);
	if (cfa->expression) {
		g_assert_cmpuint(cfa->expression[0], ==, ops->atom);
	} else {
		g_assert_cmpuint(cfa->base, ==, ops->number);
		g_assert_cmpint(cfa->offset, ==, ops->number2);
	}
	for (int i = 0; i < OP_CFI_REGISTERS; i++)
		compare_register(rule, frame, i);
}

static const op_elf_file *no_debug_file(void *data G_GNUC_UNUSED)
{
	return NULL;
}

static op_elf_file *open_c_library(void)
{
	Dl_info library;

	g_assert_true(dladdr(dlsym(RTLD_DEFAULT, "getppid"), &library));
	return op_elf_file_open(library.dli_fname, OP_ELF_MAP, NULL);
}

/* Its assembly code has every odd kind of rule. */
UNIT_TEST(cfi, the_c_library_reads_as_in_libdw)
{
	g_autoptr(op_elf_file) file = open_c_library();
	op_cfi *ours = op_cfi_new(file, no_debug_file, NULL);
	Dwarf_CFI *theirs = dwarf_getcfi_elf(file->elf);
	unsigned compared = 0;

	for (uint64_t address = 0; address < file->identity.size;
	     address += g_test_rand_int_range(1, 16)) {
		g_autofree struct op_frame_rule *rule = op_cfi_rule(ours, address);
		Dwarf_Frame *frame = NULL;

		if (!dwarf_cfi_addrframe(theirs, address, &frame) &&
		    dwarf_frame_info(frame, NULL, NULL, NULL) < OP_CFI_REGISTERS) {
			g_assert_nonnull(rule);
			compare_rule(rule, frame);
			compared++;
		} else {
			g_assert_null(rule);
		}
		free(frame);
	}
	if (!compared)
		g_test_skip("no unwinder for this processor");
	dwarf_cfi_end(theirs);
	op_cfi_free(ours);
}

static void damage_section(const op_elf_file *file, const char *name, uint8_t *copy,
			   unsigned one_in)
{
	GElf_Shdr header;

	g_assert_nonnull(op_elf_find_section(file, name, &header));
	for (uint64_t i = 0; i < header.sh_size / one_in; i++)
		copy[header.sh_offset + g_test_rand_int_range(0, (int)header.sh_size)] =
			g_test_rand_int();
}

UNIT_TEST(cfi, damaged_tables_are_survived)
{
	g_autoptr(op_elf_file) file = open_c_library();
	size_t size;
	const char *bytes = elf_rawfile(file->elf, &size);
	unsigned found = 0;

	for (unsigned round = 1; round <= 20; round++) {
		uint8_t *copy = g_memdup2(bytes, size);
		g_autoptr(op_elf_file) damaged = NULL;
		op_cfi *cfi;

		damage_section(file, ".eh_frame", copy, 10 * round);
		damage_section(file, ".eh_frame_hdr", copy, 100 * round);
		damaged = op_elf_file_from_memory(copy, size, "damaged");
		cfi = op_cfi_new(damaged, no_debug_file, NULL);
		for (uint64_t address = 0; address < size; address += 211) {
			g_autofree struct op_frame_rule *rule = op_cfi_rule(cfi, address);

			found += rule && rule->places[0].target == OP_CFI_CFA;
		}
		op_cfi_free(cfi);
	}
	g_assert_cmpuint(found, >, 0);
}

#include "libop/convert/unwind.h"

#include <dwarf.h>

#include "libutil/encode.h"
#include "testsuite/unit/unit.h"

#define STACK_START 0x10000
#define STACK_WORDS 32
#define EXPRESSION_ROOM 24

static uint64_t near_the_stack(void)
{
	return STACK_START + 8 * g_test_rand_int_range(-4, STACK_WORDS + 4);
}

static struct op_cfi_place random_place(uint8_t target, uint8_t *room)
{
	static const uint8_t atoms[] = { DW_OP_breg7, DW_OP_breg31, DW_OP_lit8, DW_OP_deref,
					 DW_OP_plus,  DW_OP_shl,    DW_OP_drop, DW_OP_skip };
	struct op_cfi_place place = {
		.target = target,
		.base = g_test_rand_int_range(0, OP_CFI_CFA + 1),
		.in_memory = g_test_rand_bit(),
		.offset = 8L * g_test_rand_int_range(-2, 3),
		.expression_size =
			g_test_rand_bit() ? 0 : g_test_rand_int_range(1, EXPRESSION_ROOM),
	};

	place.expression = place.expression_size ? room : NULL;
	for (uint32_t i = 0; i < place.expression_size; i++)
		room[i] = atoms[g_test_rand_int_range(0, G_N_ELEMENTS(atoms))];
	return place;
}

static struct op_frame_rule *random_rule(const struct op_unwind_arch *arch)
{
	const struct op_frame_rule head = { .is_signal = g_test_rand_bit(),
					    .return_register = arch->ip,
					    .count = g_test_rand_int_range(1, 4) };
	const uint8_t targets[] = { OP_CFI_CFA, arch->ip, arch->sp };
	struct op_cfi_place places[G_N_ELEMENTS(targets)];
	uint8_t expressions[G_N_ELEMENTS(targets)][EXPRESSION_ROOM];

	for (unsigned i = 0; i < MIN(head.count, G_N_ELEMENTS(targets)); i++)
		places[i] = random_place(targets[i], expressions[i]);
	return op_frame_rule_new(&head, places);
}

UNIT_TEST(unwind, any_rules_end_within_the_copy)
{
	uint64_t regs[64] = { 0 }, stack[STACK_WORDS] = { 0 };
	const struct op_sample sample = {
		.regs_abi = PERF_SAMPLE_REGS_ABI_64,
		.regs_mask = UINT64_MAX,
		.regs = op_cursor_over(regs, sizeof(regs), false),
		.stack = op_cursor_over(stack, sizeof(stack), false),
	};
	unsigned all_steps = 0;

	if (!op_unwind_registers()) {
		g_test_skip("no unwinder for this processor");
		return;
	}
	for (int round = 0; round < 5000; round++) {
		op_unwinder unwinder;
		struct op_frame_rule *rule;
		unsigned steps = 0;

		for (size_t i = 0; i < G_N_ELEMENTS(regs); i++)
			stack[i % STACK_WORDS] = regs[i] = near_the_stack();
		g_assert_true(op_unwinder_start(&unwinder, &sample));
		rule = random_rule(unwinder.arch);
		for (; op_unwinder_step(&unwinder, rule); all_steps++)
			g_assert_cmpuint(++steps, <=, sizeof(stack) + 1);
		g_free(rule);
	}
	g_assert_cmpuint(all_steps, >, 100);
}

static GString *sample_with_stack(uint64_t room, uint64_t copied)
{
	struct perf_event_header header = { PERF_RECORD_SAMPLE, 0, room + 4 * sizeof(uint64_t) };
	GString *bytes = g_string_new(NULL);

	op_put_bytes(bytes, &header, sizeof(header));
	op_put_u64(bytes, room);
	for (uint64_t i = 0; i < room; i++)
		g_string_append_c(bytes, (char)g_test_rand_int());
	op_put_u64(bytes, copied);
	op_put_u64(bytes, 77);
	return bytes;
}

UNIT_TEST(unwind, a_copied_sample_loses_only_unused_room)
{
	const struct op_stream_event event = { .attr.sample_type = PERF_SAMPLE_STACK_USER |
								   PERF_SAMPLE_WEIGHT };
	g_autoptr(op_layout) layout = op_layout_new();
	const uint64_t room = 128;

	op_layout_add_event(layout, &event);
	for (uint64_t copied = 0; copied <= room; copied++) {
		g_autoptr(GString) bytes =
			sample_with_stack(room, g_test_rand_int_range((int)copied, (int)room + 1));
		g_autoptr(GString) copy = g_string_new(NULL);
		struct op_record before, after;

		g_assert_true(op_record_decode(layout, bytes->str, bytes->len, &before, NULL));
		before.sample.stack.size = copied;
		op_record_copy(&before, copy);
		g_assert_true(op_record_decode(layout, copy->str, copy->len, &after, NULL));
		g_assert_cmpuint(((struct perf_event_header *)copy->str)->size, ==, copy->len);
		g_assert_cmpmem(after.sample.stack.data, after.sample.stack.size,
				before.sample.stack.data, copied);
		g_assert_cmpuint(after.sample.stack_room, <=, copied + sizeof(uint64_t));
		g_assert_true((after.sample.stack_room == copied) == (room == copied));
		g_assert_cmpuint(op_sample_decode_rest(&event.attr, &after.sample).weight, ==, 77);
	}
}

/* The registers and stack of a sample, then the binary whose CFI unwinds them. */
#include "libop/convert/unwind.h"
#include "testsuite/fuzz/fuzz.h"

/* testsuite/fuzz/seeds knows these sizes. */
#define REGISTERS 32
#define STACK_SIZE 256
/* Besides the sample's own address, it starts at so many, so far apart. */
#define STARTS 48
#define STRIDE 43

static void walk(op_unwinder unwinder, op_image *image, uint64_t offset)
{
	unwinder.registers[unwinder.arch->ip] += offset;
	for (unsigned steps = 0;; steps++) {
		struct op_frame_rule *rule =
			op_unwinder_find_rule(&unwinder, image, op_unwinder_address(&unwinder));
		bool moved = op_unwinder_step(&unwinder, rule);

		g_free(rule);
		if (!moved)
			return;
		g_assert_cmpuint(steps, <=, 2 * STACK_SIZE);
	}
}

void fuzz_unwinder(struct op_cursor input)
{
	struct op_sample sample = { .regs_mask = op_unwind_registers(), .stack_room = STACK_SIZE };
	g_autoptr(op_image) image = NULL;
	op_unwinder unwinder;

	sample.regs = op_cursor_slice(&input, REGISTERS, sizeof(uint64_t));
	sample.stack = op_cursor_slice(&input, STACK_SIZE, 1);
	image = fuzz_image(input);
	sample.regs_abi = image && op_elf_abi(op_image_file(image)) == OP_ABI_32 ?
				  PERF_SAMPLE_REGS_ABI_32 :
				  PERF_SAMPLE_REGS_ABI_64;
	if (op_unwinder_start(&unwinder, &sample))
		for (uint64_t i = 0; i <= STARTS; i++)
			walk(unwinder, image, i * STRIDE);
}

#include <asm/perf_regs.h>
#include <linux/perf_event.h>
#include <string.h>

#include "libop/convert/unwind_arch.h"

#define HAS_FRAME (-1)
#define REX_W 0x48

/* An instruction that tells how many words lie on top of the return address when it is next. */
struct clue {
	const char *section; /* a prefix of where that holds */
	const char *bytes;
	int words;
};

static const struct clue clues[] = {
	{ "", "\xf3\x0f\x1e", 0 },     /* endbr */
	{ "", "\x55", 0 },	       /* push %bp */
	{ "", "\x89\xe5", 1 },	       /* mov %sp,%bp */
	{ "", "\xc3", 0 },	       /* ret */
	{ "", "\x8b\x1c\x24\xc3", 0 }, /* the start files' __x86.get_pc_thunk.bx */
	{ "", "\x8b\x14\x24\xc3", 0 }, /* and .dx */
	/* lld, and any linker in a static program, writes no CFI for these. */
	{ ".plt", "\xe9", 1 },	   /* the jump to the resolver, after the push of a number */
	{ ".plt", "\xff\x35", 1 }, /* the push that follows it */
	{ ".plt", "\xff\xb3", 1 },
	{ ".plt", "", 0 },
	{ ".iplt", "", 0 },
};

static int words_pushed(const struct op_unwind_arch *arch, const struct op_bare_code *code)
{
	bool is_64 = arch->machine == EM_X86_64;
	const char *next = code->bytes.next + (is_64 && *code->bytes.next == REX_W);

	/* These are pieced together from start files, and only align the stack. */
	if (is_64 && (!strcmp(code->section, ".init") || !strcmp(code->section, ".fini")))
		return !strchr("\xf3\xc3", *next) && strncmp(next, "\x83\xec", 2) != 0;
	/* The C library ends the CFI of clone() before its `syscall; test %rax,%rax`. */
	if (is_64 && !memcmp(code->bytes.before + 2, "\x0f\x05", 2) && !memcmp(next, "\x85\xc0", 2))
		return 0;
	for (size_t i = 0; !code->is_return && i < G_N_ELEMENTS(clues); i++)
		if (g_str_has_prefix(code->section, clues[i].section) &&
		    !memcmp(next, clues[i].bytes, strlen(clues[i].bytes)))
			return clues[i].words;
	return HAS_FRAME;
}

static struct op_frame_rule *guess_rule(const struct op_unwind_arch *arch,
					const struct op_bare_code *code)
{
	int64_t words = words_pushed(arch, code), word = arch->word_size;
	bool framed = words == HAS_FRAME;
	const struct op_frame_rule head = { .is_guessed = true,
					    .return_register = arch->ip,
					    .count = 2 + framed };
	const struct op_cfi_place places[] = {
		{ OP_CFI_CFA, framed ? arch->fp : arch->sp,
		  .offset = (framed ? 2 : words + 1) * word },
		{ arch->ip, OP_CFI_CFA, true, .offset = -word },
		{ arch->fp, OP_CFI_CFA, true, .offset = -2 * word },
	};

	return op_frame_rule_new(&head, places);
}

static const struct op_unwind_arch x86_64 = {
	.machine = EM_X86_64,
	.word_size = 8,
	.sp = 7,
	.fp = 6,
	.ip = 16,
	.register_count = 17,
	.sampled_as = { PERF_REG_X86_AX, PERF_REG_X86_DX, PERF_REG_X86_CX, PERF_REG_X86_BX,
			PERF_REG_X86_SI, PERF_REG_X86_DI, PERF_REG_X86_BP, PERF_REG_X86_SP,
			PERF_REG_X86_R8, PERF_REG_X86_R9, PERF_REG_X86_R10, PERF_REG_X86_R11,
			PERF_REG_X86_R12, PERF_REG_X86_R13, PERF_REG_X86_R14, PERF_REG_X86_R15,
			PERF_REG_X86_IP },
	.guess_rule = guess_rule,
};

static const struct op_unwind_arch x86_32 = {
	.machine = EM_386,
	.word_size = 4,
	.sp = 4,
	.fp = 5,
	.ip = 8,
	.register_count = 9,
	.sampled_as = { PERF_REG_X86_AX, PERF_REG_X86_CX, PERF_REG_X86_DX, PERF_REG_X86_BX,
			PERF_REG_X86_SP, PERF_REG_X86_BP, PERF_REG_X86_SI, PERF_REG_X86_DI,
			PERF_REG_X86_IP },
	.guess_rule = guess_rule,
};

const struct op_unwind_arch *op_unwind_arch(uint64_t abi)
{
	if (abi == PERF_SAMPLE_REGS_ABI_64)
		return &x86_64;
	return abi == PERF_SAMPLE_REGS_ABI_32 ? &x86_32 : NULL;
}

uint64_t op_unwind_registers(void)
{
	const struct op_unwind_arch *host = sizeof(void *) == sizeof(uint64_t) ? &x86_64 : &x86_32;
	uint64_t mask = 0;

	for (unsigned i = 0; i < host->register_count; i++)
		mask |= UINT64_C(1) << host->sampled_as[i];
	return mask;
}

/* Loads a BPF program called "busy" and runs it.  With an argument, it stops in between. */
#include <linux/bpf.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "work.h"

#define LENGTH 2000

int main(int argc, char **argv __attribute__((unused)))
{
	static struct bpf_insn code[LENGTH] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 } };
	static union bpf_attr load = { .prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
				       .insn_cnt = LENGTH,
				       .prog_name = "busy" };
	static union bpf_attr run;
	static char packet[64];
	long program;

	for (int i = 1; i < LENGTH - 1; i++)
		code[i] = (struct bpf_insn){ .code = BPF_ALU64 | BPF_MUL | BPF_K, .imm = 7 };
	code[LENGTH - 1].code = BPF_JMP | BPF_EXIT;
	load.insns = (uintptr_t)code;
	load.license = (uintptr_t) "GPL";
	program = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	if (program < 0)
		return 1;
	if (argc > 1)
		raise(SIGSTOP);
	run.test.prog_fd = program;
	run.test.data_in = (uintptr_t)packet;
	run.test.data_size_in = sizeof(packet);
	run.test.repeat = 1000;
	REPEAT_FOR (300000)
		if (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)))
			return 1;
	return 0;
}

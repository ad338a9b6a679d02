/* Runs the call chains that its arguments name.  Each is a case that unwinders get wrong. */
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "work.h"

/* After a call, it keeps that from becoming a jump. */
#define STAY() __asm__ volatile("" ::: "memory")
#define USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static KEPT void leaf(void)
{
	for (unsigned turn = 0; turn < 50000; turn++)
		__asm__ volatile("" : "+r"(turn));
}

static KEPT void repeat(void (*work)(void), long milliseconds)
{
#ifdef WITH_SIGNAL_FRAME
	__asm__(".cfi_signal_frame");
#endif
	REPEAT_FOR (1000 * milliseconds)
		work();
}

static KEPT void busy(void)
{
	repeat(leaf, 30);
	STAY();
}

static KEPT void often(void)
{
	repeat(leaf, 14);
	STAY();
}

static KEPT void seldom(void)
{
	repeat(leaf, 6);
	STAY();
}

static KEPT void callers(void)
{
	for (int round = 0; round < 5; round++) {
		often();
		seldom();
	}
}

/* It is little but a prologue and an epilogue, around a jump through the PLT. */
static KEPT long saves(long a, long b, long c)
{
	long (*volatile through_plt)(long) = labs;

	return through_plt(a) + (long)getpagesize() * b + c;
}

/* Its frame can be found only by an expression. */
static KEPT long realigns(long size)
{
	__attribute__((aligned(128))) char aligned[128];
	char *varying = alloca(size);

	USE(aligned);
	USE(varying);
	return saves(size, size + 1, size + 2) + 1;
}

static KEPT void short_calls(void)
{
	struct timespec now;

	for (int i = 0; i < 2000; i++) {
		realigns(i % 64 + 1);
		if (i % 8 == 0)
			clock_gettime(CLOCK_MONOTONIC, &now);
	}
}

static KEPT void prologues(void)
{
	repeat(short_calls, 100);
	STAY();
}

static KEPT void system_calls(void)
{
	for (int i = 0; i < 100; i++)
		getppid();
}

static KEPT void kernel(void)
{
	repeat(system_calls, 80);
	STAY();
}

static KEPT void handler(int number)
{
	busy();
	USE(number);
}

static KEPT void signalled(void)
{
	signal(SIGUSR1, handler);
	raise(SIGUSR1);
	STAY();
}

static KEPT void other_stack(void)
{
	static char stack[1 << 16];

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGUSR2, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
		  NULL);
	raise(SIGUSR2);
	STAY();
}

static KEPT void *in_thread(void *nothing)
{
	busy();
	STAY();
	return nothing;
}

static KEPT void threaded(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, in_thread, NULL) || pthread_join(thread, NULL))
		abort();
}

static KEPT void descend(int levels) /* NOLINT(misc-no-recursion) */
{
	if (levels > 1)
		descend(levels - 1);
	else
		busy();
	STAY();
}

/* A thousand frames of 16 bytes, and enough besides to make 60 KB. */
static KEPT void deep(void)
{
	char rest[45000];

	USE(memset(rest, 1, sizeof(rest)));
	descend(1000);
	STAY();
}

static KEPT void too_deep(void)
{
	descend(10000);
	STAY();
}

static KEPT void untouched(void)
{
	char unused[48 << 10];

	madvise(unused + (16 << 10) - (size_t)unused % 4096, 16 << 10, MADV_DONTNEED);
	busy();
	USE(unused);
}

static KEPT void secret(void)
{
	char password[] = "swordfish-7261";

	USE(password);
	busy();
	USE(password);
}

#ifdef __x86_64__
static KEPT void call_from(const char *code, size_t size)
{
	void *page = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	((void (*)(void (*)(void)))memcpy(page, code, size))(busy);
	STAY();
}

static KEPT void generated(void)
{
	/* push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret */
	call_from("\x55\x48\x89\xe5\xff\xd7\x5d\xc3", 8);
	STAY();
}

static KEPT void frameless(void)
{
	/* push %rbp; xor %ebp,%ebp; call *%rdi; pop %rbp; ret */
	call_from("\x55\x31\xed\xff\xd7\x5d\xc3", 7);
	STAY();
}
#endif

#define CHAIN(name)         \
	{                   \
#name, name \
	}

static const struct {
	const char *name;
	void (*run)(void);
} chains[] = {
	CHAIN(callers),	  CHAIN(prologues), CHAIN(kernel),   CHAIN(signalled), CHAIN(other_stack),
	CHAIN(threaded),  CHAIN(deep),	    CHAIN(too_deep), CHAIN(untouched), CHAIN(secret),
#ifdef __x86_64__
	CHAIN(generated), CHAIN(frameless),
#endif
};

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		for (size_t j = 0; j < sizeof(chains) / sizeof(*chains); j++)
			if (!strcmp(argv[i], chains[j].name))
				chains[j].run();
	return 0;
}

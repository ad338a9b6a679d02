/* usage: maze COUNT.  Takes a page fault at the end of each of COUNT different chains of calls. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define DEPTH 24
#define PAGE 4096

typedef void room(uint64_t path, int depth);

static room *const rooms[16];
static volatile char *page;

static inline __attribute__((always_inline)) void go_on(uint64_t path, int depth)
{
	if (depth < DEPTH) {
		/* As in real programs, chains share their first calls and part later. */
		unsigned doors = depth < 12 ? 2 : depth < 18 ? 4 : 16;

		rooms[(path % doors + 5 * (uint64_t)depth) % 16](path / doors, depth + 1);
	} else {
		*page = 1;
		madvise((void *)page, PAGE, MADV_DONTNEED);
	}
}

#define ROOMS(X) X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h) X(i) X(j) X(k) X(l) X(m) X(n) X(o) X(p)
/* The statement at the end keeps the call from becoming a jump, and the rooms from being merged. */
#define DEFINE(name)                                      \
	static void room_##name(uint64_t path, int depth) \
	{                                                 \
		go_on(path, depth);                       \
		__asm__ volatile("/* " #name " */");      \
	}
#define LIST(name) room_##name,

ROOMS(DEFINE)
static room *const rooms[16] = { ROOMS(LIST) };

int main(int argc, char **argv)
{
	page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	/* Multiplying by an odd number gives each count a path of its own. */
	for (uint64_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1; count; count--)
		go_on(count * 0x9e3779b97f4a7c15, 0);
	return 0;
}

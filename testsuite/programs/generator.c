/*
 * A runtime that generates code.  "earlier" runs for 300 ms, and then "later" for 200 ms at the
 * same address; "apart" runs for 100 ms on another page, before and after it is compiled again.
 *
 * usage: generator map|jitdump|agent anonymous|memfd [wait|fork]
 *
 * With "fork", it also runs "bequeathed" for 300 ms, in a grandchild alone, while it puts
 * "withheld" in its place.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agents/opagent.h"
#include "work.h"

#define PAGE 65536
#define PUT(type, value) fwrite(&(type){ value }, sizeof(type), 1, file)

extern const char template_start[] __asm__("__start_template");
extern const char template_end[] __asm__("__stop_template");

static const char *format;
static FILE *file;
static op_agent_t agent;

static KEPT __attribute__((section("template"), used)) void count_down(unsigned turns)
{
	while (turns--)
		__asm__ volatile("" : "+r"(turns));
}

static void begin(void)
{
	char path[64];

	snprintf(path, sizeof(path), strcmp(format, "map") ? "jit-%d.dump" : "/tmp/perf-%d.map",
		 getpid());
	if (!strcmp(format, "agent"))
		agent = op_open_agent();
	else
		file = fopen(path, "w+");
	if (!agent && !file)
		exit(1);
	if (strcmp(format, "jitdump") != 0)
		return;
	fwrite((uint32_t[10]){ 0x4A695444, 1, 40 }, 40, 1, file);
	if (mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(file), 0) == MAP_FAILED)
		exit(1);
}

static void begin_record(uint32_t type, uint32_t size)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	PUT(uint32_t, type);
	PUT(uint32_t, 16 + size);
	PUT(uint64_t, now.tv_sec * 1000000000ULL + now.tv_nsec);
}

static void dump(const char *name, const char *code, size_t size, struct debug_line_info line)
{
	begin_record(2, 32 + strlen(line.filename) + 1);
	fwrite((uint64_t[]){ line.vma, 1, line.vma }, 8, 3, file);
	fwrite((uint32_t[]){ line.lineno, 0 }, 4, 2, file);
	fwrite(line.filename, strlen(line.filename) + 1, 1, file);
	begin_record(0, 40 + strlen(name) + 1 + size);
	fwrite((uint64_t[]){ 0, line.vma, line.vma, size, 0 }, 8, 5, file);
	fwrite(name, strlen(name) + 1, 1, file);
	fwrite(code, size, 1, file);
}

static void spin(char *code, int milliseconds)
{
	REPEAT_FOR (milliseconds * 1000LL)
		((void (*)(unsigned))code)(200000);
}

static void run(const char *name, char *code, unsigned line_number, int milliseconds)
{
	size_t size = (uintptr_t)template_end - (uintptr_t)template_start;
	struct debug_line_info line = { (uintptr_t)code, line_number, "script.toy" };

	memcpy(code, template_start, size);
	__builtin___clear_cache(code, code + size);
	if (agent) {
		op_write_native_code(agent, name, line.vma, code, size);
		op_write_debug_line_info(agent, code, 1, &line);
	} else if (!strcmp(format, "map")) {
		fprintf(file, "%lx %zx %s\n", line.vma, size, name);
	} else {
		dump(name, code, size, line);
	}
	if (file)
		fflush(file);
	spin(code, milliseconds);
}

static void bequeath(char *page)
{
	run("bequeathed", page, 4, 0);
	if (!fork()) {
		if (!fork())
			spin(page, 300);
		wait(NULL);
		_exit(0);
	}
	if (strcmp(format, "map") != 0)
		run("withheld", page, 5, 0);
	wait(NULL);
}

static char *new_page(const char *kind)
{
	int fd = strcmp(kind, "memfd") ? -1 : memfd_create("code", 0);
	char *page;

	if (fd >= 0 && ftruncate(fd, PAGE))
		exit(1);
	page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
		    fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, fd, 0);
	if (page == MAP_FAILED)
		exit(1);
	return page;
}

int main(int argc, char **argv)
{
	char *page;

	if (argc < 3)
		return 1;
	printf("%d\n", getpid());
	fflush(stdout);
	format = argv[1];
	begin();
	page = new_page(argv[2]);
	run("apart", new_page(argv[2]), 3, 50);
	run("earlier", page, 1, 300);
	run("later", page, 2, 200);
	run("apart", new_page(argv[2]), 3, 50);
	if (argc > 3 && !strcmp(argv[3], "fork"))
		bequeath(new_page(argv[2]));
	else if (argc > 3)
		sleep(60);
	return agent ? op_close_agent(agent) : fclose(file);
}

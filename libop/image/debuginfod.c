#include "libop/image/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>

#include "libutil/error.h"

#define VARIABLE "DEBUGINFOD_URLS"
/* With all that it brings, loading it takes longer than most reports, so it waits until needed. */
#define LIBRARY "libdebuginfod.so.1"

struct op_debuginfod {
	GPtrArray *warnings;
	bool warned;
	void *client;
	int (*find[OP_DOWNLOADS])(void *client, const unsigned char *id, int size, char **path);
	void (*end)(void *client);
};

op_debuginfod *op_debuginfod_new(GPtrArray *warnings)
{
	const char *urls = g_getenv(VARIABLE);
	op_debuginfod servers = { .warnings = warnings };

	return urls && urls[strspn(urls, " ")] ? g_memdup2(&servers, sizeof(servers)) : NULL;
}

void op_debuginfod_free(op_debuginfod *servers)
{
	if (servers->client)
		servers->end(servers->client);
	g_free(servers);
}

static void warn(op_debuginfod *servers, const char *problem)
{
	if (!servers->warned)
		op_note(servers->warnings, "warning: " VARIABLE " could not be used: %s.", problem);
	servers->warned = true;
}

static void begin(op_debuginfod *servers)
{
	void *library = dlopen(LIBRARY, RTLD_LAZY);
	void *(*new_client)(void) = library ? dlsym(library, "debuginfod_begin") : NULL;

	if (new_client) {
		servers->find[OP_DOWNLOAD_DEBUG_FILE] = dlsym(library, "debuginfod_find_debuginfo");
		servers->find[OP_DOWNLOAD_BINARY] = dlsym(library, "debuginfod_find_executable");
		servers->end = dlsym(library, "debuginfod_end");
		servers->client = new_client();
	}
	if (!servers->client)
		warn(servers, "it needs " LIBRARY ", from elfutils");
}

op_elf_file *op_debuginfod_fetch(op_debuginfod *servers, enum op_download what,
				 const struct op_build_id *id)
{
	g_autoptr(op_elf_file) file = NULL;
	g_autofree char *path = NULL;
	int fd;

	if (!servers || !id->size)
		return NULL;
	if (!servers->client && !servers->warned)
		begin(servers);
	if (!servers->client)
		return NULL;
	fd = servers->find[what](servers->client, id->bytes, id->size, &path);
	if (fd < 0 && fd != -ENOENT)
		warn(servers, g_strerror(-fd));
	if (fd >= 0)
		file = op_elf_file_adopt(fd, path, OP_ELF_MAP, NULL);
	return file && op_build_id_equal(id, &file->identity.build_id) ? g_steal_pointer(&file) :
									 NULL;
}

/* This is loaded into other people's programs, so it needs the C library alone. */
#include "agents/opagent.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "agents/arch.h"
#include "libop/image/agent_dump.h"

struct agent {
	int fd;
	pthread_mutex_t lock;
};

static int fail(int number)
{
	errno = number;
	return -1;
}

static void close_quietly(int fd)
{
	int number = errno;

	if (fd >= 0)
		close(fd);
	errno = number;
}

/* Takes over @parent.  A new directory is like /tmp, so that it shuts no other user out. */
static int enter_directory(int parent, const char *name)
{
	bool is_new;
	int dir;

	if (parent < 0)
		return -1;
	is_new = !mkdirat(parent, name, S_IRWXU);
	dir = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (is_new && dir >= 0)
		fchmod(dir, S_ISVTX | S_IRWXU | S_IRWXG | S_IRWXO);
	close_quietly(parent);
	return dir;
}

/* What is there already is used only if it is a file that is this user's alone. */
static int create_dump(void)
{
	int tmp = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	int dir = enter_directory(enter_directory(tmp, OP_DUMP_PARENT), OP_DUMP_CHILD), fd;
	struct stat status;
	char name[32];

	if (dir < 0)
		return -1;
	snprintf(name, sizeof(name), "%d.dump", getpid());
	fd = openat(dir, name, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
		    S_IRUSR | S_IWUSR);
	close_quietly(dir);
	if (fd < 0)
		return -1;
	errno = EPERM;
	if (!fstat(fd, &status) && status.st_uid == geteuid() && status.st_nlink == 1 &&
	    !fchmod(fd, S_IRUSR | S_IWUSR) && !ftruncate(fd, 0))
		return fd;
	close_quietly(fd);
	return -1;
}

static size_t padded(size_t size)
{
	return (size + OP_DUMP_ALIGNMENT - 1) / OP_DUMP_ALIGNMENT * OP_DUMP_ALIGNMENT;
}

/* Takes over @bytes.  If they do not all fit, none stay, for they would hide all that follows. */
static int append(struct agent *agent, void *bytes, size_t size)
{
	ssize_t put = 0;
	size_t done = 0;
	int number;

	pthread_mutex_lock(&agent->lock);
	for (; done < size && put >= 0; done += put < 0 ? 0 : put)
		put = TEMP_FAILURE_RETRY(write(agent->fd, (char *)bytes + done, size - done));
	number = errno;
	if (put < 0 && ftruncate(agent->fd, lseek(agent->fd, 0, SEEK_END) - (off_t)done))
		number = errno;
	pthread_mutex_unlock(&agent->lock);
	free(bytes);
	return put < 0 ? fail(number) : 0;
}

static int append_record(struct agent *agent, struct op_dump_record *record)
{
	return record ? append(agent, record, record->size) : -1;
}

static void *new_record(op_agent_t hdl, enum op_dump_type type, uint64_t size,
			uint32_t *nanoseconds)
{
	struct op_dump_record *record;
	struct timespec now;

	errno = hdl ? EOVERFLOW : EINVAL;
	record = hdl && size < INT32_MAX ? calloc(1, padded(size)) : NULL;
	if (!record)
		return NULL;
	clock_gettime(CLOCK_REALTIME, &now);
	*record = (struct op_dump_record){ type, padded(size), now.tv_sec };
	if (nanoseconds)
		*nanoseconds = now.tv_nsec;
	return record;
}

static int append_header(struct agent *agent)
{
	size_t size = padded(sizeof(struct op_dump_header) + strlen(TARGET_NAME) + 1);
	struct op_dump_header *header = calloc(1, size);

	if (!header)
		return -1;
	*header = (struct op_dump_header){
		.magic = OP_DUMP_MAGIC,
		.version = OP_DUMP_VERSION,
		.size = size,
		.bfd_architecture = TARGET_ARCHITECTURE,
		.bfd_machine = TARGET_MACHINE,
		.signature = OP_DUMP_HAS_NANOSECONDS,
		.seconds = time(NULL),
	};
	stpcpy((char *)(header + 1), TARGET_NAME);
	return append(agent, header, size);
}

op_agent_t op_open_agent(void)
{
	struct agent *agent = malloc(sizeof(*agent));

	if (!agent)
		return NULL;
	*agent = (struct agent){ create_dump(), PTHREAD_MUTEX_INITIALIZER };
	if (agent->fd >= 0 && !append_header(agent))
		return agent;
	close_quietly(agent->fd);
	free(agent);
	return NULL;
}

int op_close_agent(op_agent_t hdl)
{
	struct agent *agent = hdl;
	int result = append_record(
		hdl, new_record(hdl, OP_DUMP_CLOSE, sizeof(struct op_dump_record), NULL));

	if (agent && close(agent->fd))
		result = -1;
	free(agent);
	return result;
}

int op_write_native_code(op_agent_t hdl, char const *symbol_name, uint64_t vma, void const *code,
			 unsigned int code_size)
{
	struct op_dump_load *load;
	uint32_t nanoseconds;
	char *name_end;

	if (!symbol_name)
		return fail(EINVAL);
	load = new_record(hdl, OP_DUMP_LOAD,
			  (uint64_t)(code ? code_size : 0) + sizeof(*load) + strlen(symbol_name) +
				  1,
			  &nanoseconds);
	if (!load)
		return -1;
	*load = (struct op_dump_load){ load->record, vma, (uintptr_t)code, code_size, nanoseconds };
	name_end = stpcpy((char *)(load + 1), symbol_name);
	if (code)
		memcpy(name_end + 1, code, code_size);
	return append_record(hdl, &load->record);
}

static const char *file_of(const struct debug_line_info *line)
{
	return line->filename ? line->filename : "";
}

int op_write_debug_line_info(op_agent_t hdl, void const *code, size_t nr_entry,
			     struct debug_line_info const *compile_map)
{
	const struct debug_line_info *line = compile_map;
	struct op_dump_lines *lines;
	uint64_t size = sizeof(*lines);
	char *out;

	if (!hdl || (nr_entry && !compile_map))
		return fail(EINVAL);
	if (!nr_entry)
		return 0;
	for (size_t i = 0; i < nr_entry; i++)
		size += sizeof(line->vma) + sizeof(line->lineno) + strlen(file_of(&line[i])) + 1;
	lines = new_record(hdl, OP_DUMP_LINES, size, NULL);
	if (!lines)
		return -1;
	lines->code = (uintptr_t)code;
	lines->count = nr_entry;
	for (out = (char *)(lines + 1); line < compile_map + nr_entry; line++) {
		out = mempcpy(out, &line->vma, sizeof(line->vma));
		out = mempcpy(out, &line->lineno, sizeof(line->lineno));
		out = stpcpy(out, file_of(line)) + 1;
	}
	return append_record(hdl, &lines->record);
}

int op_unload_native_code(op_agent_t hdl, uint64_t vma)
{
	struct op_dump_unload *unload = new_record(hdl, OP_DUMP_UNLOAD, sizeof(*unload), NULL);

	if (!unload)
		return -1;
	unload->address = vma;
	return append_record(hdl, &unload->record);
}

int op_major_version(void)
{
	return 1;
}

int op_minor_version(void)
{
	return 0;
}

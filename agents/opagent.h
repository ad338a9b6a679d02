/*
 * Lets a runtime name the code that it generates, for operf.  Link with -lopagent.
 *
 * It works whether or not a profiler is running.  Threads may share a handle.  Unless it says
 * otherwise, a function returns 0, or -1 with errno set.
 */
#ifndef OPAGENT_H
#define OPAGENT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void *op_agent_t;

struct debug_line_info {
	unsigned long vma; /* the address at which the line's code starts */
	unsigned int lineno;
	char const *filename;
};

/* Starts this process's dump afresh.  Returns NULL, with errno set, on failure. */
op_agent_t op_open_agent(void);

/* The dump stays for the profiler to read. */
int op_close_agent(op_agent_t hdl);

/* Declares a function that runs at @vma.  Its bytes are copied from @code, unless that is NULL. */
int op_write_native_code(op_agent_t hdl, char const *symbol_name, uint64_t vma, void const *code,
			 unsigned int code_size);

/* Gives the lines of the function that was declared with @code. */
int op_write_debug_line_info(op_agent_t hdl, void const *code, size_t nr_entry,
			     struct debug_line_info const *compile_map);

/* Ends the life of the function that starts at @vma. */
int op_unload_native_code(op_agent_t hdl, uint64_t vma);

/* The version of this interface. */
int op_major_version(void);
int op_minor_version(void);

#ifdef __cplusplus
}
#endif

#endif

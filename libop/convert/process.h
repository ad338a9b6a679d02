/* What is known of one process and its program, and what a child has of that. */
#pragma once

#include "libop/convert/jit.h"

struct op_process {
	struct op_address_space space;
	const char *app;  /* its executable; NULL until that is mapped, and in a kernel thread */
	op_code *program; /* the code of that */
	op_jit *jit;	  /* NULL until it may have generated code */
	uint64_t birth;	  /* the record time of its fork or exec; 0 if neither was seen */
	uint64_t mapped;  /* the latest record time of a mapping of its program */
	uint32_t pid;
	uint32_t lender; /* the ancestor whose mappings it got as they were after its fork; or 0 */
	bool has_lent;
	struct op_ancestors ancestors;
	bool is_kernel_thread; /* for whoever has given up waiting for the executable */
	bool may_be_in_exec;   /* its user registers may still be those of the program before */
	unsigned references;
};

struct op_process *op_process_new(uint32_t pid);
void op_process_free(struct op_process *process);

/* Keeps a process after its threads are gone. */
struct op_process *op_process_hold(struct op_process *process);

/* For when its mappings are in doubt.  It keeps the names of its generated code. */
void op_process_forget_program(struct op_process *process);
/* For when it runs another program. */
void op_process_start_afresh(struct op_process *process);

struct op_ancestors op_process_ancestors_of_child(const struct op_process *parent);

/* Gives @child, which was forked at @time, all of its parent's code, or only what is generated. */
void op_process_inherit(struct op_process *child, struct op_process *parent, uint64_t time);
void op_process_inherit_jit(struct op_process *child, const struct op_process *parent,
			    uint64_t time);

#include "libop/convert/process.h"

struct op_process *op_process_new(uint32_t pid)
{
	struct op_process *process = g_new0(struct op_process, 1);

	process->pid = pid;
	op_address_space_init(&process->space);
	return process;
}

void op_process_free(struct op_process *process)
{
	g_clear_pointer(&process->jit, op_jit_free);
	op_address_space_clear(&process->space);
	g_free(process);
}

struct op_process *op_process_hold(struct op_process *process)
{
	process->references++;
	return process;
}

void op_process_forget_program(struct op_process *process)
{
	process->app = NULL;
	process->program = NULL;
	process->is_kernel_thread = process->has_lent = false;
	process->mapped = process->lender = 0;
	op_address_space_inherit(&process->space, NULL);
}

void op_process_start_afresh(struct op_process *process)
{
	g_clear_pointer(&process->jit, op_jit_free);
	op_process_forget_program(process);
}

struct op_ancestors op_process_ancestors_of_child(const struct op_process *parent)
{
	struct op_ancestors all = { { parent->pid } };

	memcpy(all.pids + 1, parent->ancestors.pids, sizeof(all.pids) - sizeof(*all.pids));
	return all;
}

void op_process_inherit_jit(struct op_process *child, const struct op_process *parent,
			    uint64_t time)
{
	if (!parent->jit)
		return;
	g_clear_pointer(&child->jit, op_jit_free);
	child->jit = op_jit_fork(parent->jit, child->pid, time);
}

/* What was described after the fork is only lent: the next records may show that it was new. */
void op_process_inherit(struct op_process *child, struct op_process *parent, uint64_t time)
{
	child->birth = time;
	child->app = parent->app;
	child->program = parent->program;
	child->lender = parent->lender;
	if (!child->lender && time < parent->mapped) {
		child->lender = parent->pid;
		parent->has_lent = true;
	}
	op_address_space_inherit(&child->space, &parent->space);
	op_process_inherit_jit(child, parent, time);
}

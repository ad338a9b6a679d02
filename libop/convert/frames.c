#include "libop/convert/frames.h"

#include "libop/convert/unwind.h"

static inline void push(op_frames *frames, uint32_t site, uint64_t address)
{
	if (frames->len == frames->capacity) {
		frames->capacity = MAX(2 * frames->capacity, 256);
		frames->sites = g_renew(uint32_t, frames->sites, frames->capacity);
		frames->path = g_renew(struct op_path_node, frames->path, frames->capacity);
		frames->addresses = g_renew(uint64_t, frames->addresses, frames->capacity);
	}
	frames->addresses[frames->len] = address;
	frames->sites[frames->len++] = site;
}

static void add_callchain(op_frames *frames, op_tracker *tracker, struct op_process *process,
			  const struct op_record *record, struct op_run_totals *totals)
{
	struct op_cursor chain = record->sample.callchain;
	uint64_t context = op_record_in_kernel(record) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
	/* Each context begins with the address where it was interrupted. */
	bool is_return = false, is_first = true;
	uint32_t length = 0;

	while (op_cursor_left(&chain)) {
		uint64_t address = op_cursor_u64(&chain);
		uint32_t site = OP_NONE;

		if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			context = address;
			is_return = false;
			continue;
		}
		if (!is_first || address != record->sample.ip) {
			if (context == (uint64_t)PERF_CONTEXT_USER)
				site = op_tracker_site(tracker, process, address, is_return);
			else if (context == (uint64_t)PERF_CONTEXT_KERNEL && address)
				site = op_tracker_site(tracker, NULL, address, is_return);
			if (site == OP_NONE)
				totals->unmapped_frames++;
			else
				push(frames, site, address);
		}
		if (record->sample.branches_are_calls && context == (uint64_t)PERF_CONTEXT_USER)
			return;
		is_first = false;
		is_return = true;
		if (++length == record->sample.chain_limit)
			frames->end = OP_STACK_TOO_LONG;
	}
}

/* Some processors keep a stack of the calls that have not returned. */
static void add_calls(op_frames *frames, op_tracker *tracker, struct op_process *process,
		      struct op_cursor calls, struct op_run_totals *totals)
{
	while (op_cursor_left(&calls)) {
		uint64_t from = op_next_branch(&calls).from;
		uint32_t site = op_tracker_site(tracker, process, from, false);

		if (site == OP_NONE)
			totals->unmapped_frames++;
		else
			push(frames, site, from);
	}
}

static inline const struct op_frame_rule *rule_of(op_frames *frames, op_tracker *tracker,
						  struct op_process *process,
						  const op_unwinder *unwinder, uint32_t site)
{
	if (!frames->rules)
		frames->rules = g_ptr_array_new_with_free_func(g_free);
	if (site >= frames->rules->len)
		g_ptr_array_set_size(frames->rules, (int)site + 1);
	if (!frames->rules->pdata[site]) {
		uint64_t address = op_unwinder_address(unwinder);
		const struct op_mapping *mapping =
			op_tracker_mapping(tracker, process, address - unwinder->is_return);

		frames->rules->pdata[site] = op_unwinder_find_rule(
			unwinder, op_code_image(op_tracker_codes(tracker), mapping->code),
			op_mapping_key(mapping, address));
	}
	return frames->rules->pdata[site];
}

/* Why a walk that ended with @end, by a guess at the code in @mapping, really did. */
static enum op_stack_end end_of_guess(op_tracker *tracker, const struct op_mapping *mapping,
				      enum op_stack_end end)
{
	/* No thread begins in generated code: its frame pointer was zero by chance. */
	if (mapping->label)
		return end == OP_STACK_WHOLE ? OP_STACK_NO_RULE : end;
	return op_code_image(op_tracker_codes(tracker), mapping->code) ? end : OP_STACK_NO_FILE;
}

/* With @has_leaf, the innermost frame is in @frames already. */
static enum op_stack_end unwind(op_frames *frames, op_tracker *tracker, struct op_process *process,
				op_unwinder *unwinder, bool has_leaf)
{
	const struct op_frame_rule *rule = NULL;
	uint64_t outermost = 0;

	do {
		uint64_t address = op_unwinder_address(unwinder);
		uint32_t site = op_tracker_site(tracker, process, address, unwinder->is_return);

		if (site == OP_NONE) {
			unwinder->end = OP_STACK_NO_RULE;
			break;
		}
		outermost = address - unwinder->is_return;
		rule = rule_of(frames, tracker, process, unwinder, site);
		/* A signal handler returns to the start of a function, not behind a call. */
		if (rule->is_signal)
			site = op_tracker_site(tracker, process, address, false);
		if (!has_leaf && site != OP_NONE)
			push(frames, site, address);
		has_leaf = false;
	} while (op_unwinder_step(unwinder, rule));
	if (!rule || !rule->is_guessed)
		return unwinder->end;
	return end_of_guess(tracker, op_tracker_mapping(tracker, process, outermost),
			    unwinder->end);
}

static void add_user_stack(op_frames *frames, op_tracker *tracker, const struct op_thread *thread,
			   const struct op_record *record)
{
	struct op_process *process = thread->process;
	bool in_kernel = op_record_in_kernel(record);
	op_unwinder unwinder;

	if (!op_unwinder_start(&unwinder, &record->sample))
		return;
	/* In exec and exit, the registers outlast the program that they belong to. */
	if (in_kernel && !record->sample.stack.size &&
	    (process->may_be_in_exec || thread->exit_time))
		return;
	process->may_be_in_exec = false;
	frames->end = unwind(frames, tracker, process, &unwinder, !in_kernel);
}

void op_frames_collect(op_frames *frames, op_tracker *tracker, const struct op_thread *thread,
		       const struct op_record *sample, struct op_run_totals *totals)
{
	unsigned mode = sample->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	uint32_t site = OP_NONE;

	frames->len = 0;
	frames->end = OP_STACK_WHOLE;
	if (mode == PERF_RECORD_MISC_KERNEL)
		site = op_tracker_site(tracker, NULL, sample->sample.ip, false);
	else if (mode == PERF_RECORD_MISC_USER)
		site = op_tracker_site(tracker, thread->process, sample->sample.ip, false);
	if (site == OP_NONE)
		return;
	push(frames, site, sample->sample.ip);
	add_callchain(frames, tracker, thread->process, sample, totals);
	if (sample->sample.branches_are_calls)
		add_calls(frames, tracker, thread->process, sample->sample.branches, totals);
	else if (sample->sample.stack_room && frames->end == OP_STACK_WHOLE)
		add_user_stack(frames, tracker, thread, sample);
	if (frames->end != OP_STACK_WHOLE)
		push(frames,
		     op_session_add_marker(op_tracker_session(tracker), OP_TRUNCATED_MARKER), 0);
}

/* One stack mostly shares its outer frames with the one before, and those need no search. */
uint32_t op_frames_add_stack(op_frames *frames, op_session *session)
{
	uint32_t stack = OP_NONE;

	for (uint32_t depth = 0; depth < frames->len; depth++) {
		struct op_path_node *node = &frames->path[depth];
		uint32_t site = frames->sites[frames->len - 1 - depth];

		if (depth == frames->path_len || node->site != site) {
			*node = (struct op_path_node){ site,
						       op_session_add_stack(session, stack, site) };
			frames->path_len = depth + 1;
		}
		stack = node->stack;
	}
	return stack;
}

void op_frames_clear(op_frames *frames)
{
	g_free(frames->sites);
	g_free(frames->path);
	g_free(frames->addresses);
	g_clear_pointer(&frames->rules, g_ptr_array_unref);
	*frames = (op_frames){ 0 };
}

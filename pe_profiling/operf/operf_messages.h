/* What operf tells the user.  Scripts match many of these lines. */
#pragma once

#include "libop/session/session.h"
#include "pe_profiling/operf/operf_options.h"
#include "pe_profiling/operf/withheld.h"

void operf_say_started(const operf_options *options, const op_layout *layout);
void operf_say_kernel_hidden(void);
/* If stacks are copied, and a ring holds few @records of that size. */
void operf_say_if_cramped(const operf_options *options, unsigned records);
void operf_say_command_ended(int wait_status);
void operf_say_withheld(const struct op_withheld *withheld);
/*
 * The closing lines, on the last run of @session, which sampled @events.  Its command was @queued
 * for a CPU that long.
 */
void operf_say_done(const operf_options *options, const op_session *session,
		    const GPtrArray *events, int64_t queued, uint64_t ended_tasks,
		    const char *samples_path);

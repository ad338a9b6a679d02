/* What is being measured, for as long as it is: a command that we start, or what already runs. */
#pragma once

#include <glib.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>

#define OP_TARGET_POLL_COUNT 2

typedef struct op_target op_target;

/* Fails as a usage error if @name would not be found by exec. */
bool op_command_check(const char *name, GError **error);

/*
 * These take over SIGINT, SIGTERM and SIGHUP, which from then on end the measuring, not this
 * process.  A command is forked, but waits for op_target_start(); it inherits nothing of ours.
 */
op_target *op_target_command(char *const *argv, GError **error);
/* With @pid 0, only a signal ends it. */
op_target *op_target_running(int pid, GError **error);

/* A command that is still there is killed. */
void op_target_free(op_target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_target, op_target_free)

int op_target_pid(const op_target *target);

/* Lets a command exec, and fails if it cannot. */
bool op_target_start(op_target *target, GError **error);

/* What to wait on.  Call op_target_is_over() after each wait, and at least once a second. */
void op_target_fill_poll(const op_target *target, struct pollfd fds[OP_TARGET_POLL_COUNT]);

/*
 * Whether measuring should end.  A signal is passed on to a command, which gets some seconds to
 * clean up before it is killed.
 */
bool op_target_is_over(op_target *target);

/* Waits until a command that has started is over. */
void op_target_outlast(op_target *target);

/* Ends a command and all that it started, as if we had been sent SIGTERM, and waits for it. */
void op_target_stop(op_target *target);

/* Nanoseconds that the first thread of a command that has ended waited for a CPU; 0 if unknown. */
int64_t op_target_time_queued(const op_target *target);

/* How a command ended, as from wait(); otherwise 0. */
int op_target_wait_status(const op_target *target);

/* The same as a shell would give it. */
int op_target_exit_code(const op_target *target);

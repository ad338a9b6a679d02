#include "pe_profiling/live/target.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "pe_profiling/live/tasks.h"

#define PATIENCE_BEFORE_TERM (3 * OP_SECOND)
#define PATIENCE_BEFORE_KILL (7 * OP_SECOND)

struct op_target {
	int pid, pidfd, signals;
	int channel;	    /* to a command that has not started: our word to go, and its errno */
	char *command_line; /* NULL unless it is our child */
	bool reaped;
	int wait_status;
	int64_t queued;
	int next_signal; /* for a command that was asked to stop, at the deadline */
	int64_t deadline;
};

bool op_command_check(const char *name, GError **error)
{
	g_autofree char *path = NULL;

	if (strchr(name, '/')) {
		path = g_canonicalize_filename(name, NULL);
		return !access(name, F_OK) ||
		       op_fail(error, OP_ERROR_USAGE, "Non-existent app name \"%s\": %s", path,
			       strerror(errno));
	}
	path = g_find_program_in_path(name);
	return path ||
	       op_fail(error, OP_ERROR_USAGE, "Problem finding app name %s. Aborting.%s", name,
		       access(name, X_OK) ? "" : "\nIt is not in PATH; put ./ before it.");
}

static bool is_ignored(int signal_number)
{
	struct sigaction action;

	return !sigaction(signal_number, NULL, &action) && action.sa_handler == SIG_IGN;
}

static op_target *new_target(sigset_t *old_mask, GError **error)
{
	g_autoptr(op_target) target = g_new0(op_target, 1);
	sigset_t taken;

	sigemptyset(&taken);
	sigaddset(&taken, SIGINT);
	sigaddset(&taken, SIGTERM);
	sigaddset(&taken, SIGCHLD);
	if (!is_ignored(SIGHUP)) /* as under nohup */
		sigaddset(&taken, SIGHUP);
	sigprocmask(SIG_BLOCK, &taken, old_mask);
	target->pidfd = target->channel = -1;
	target->signals = signalfd(-1, &taken, SFD_NONBLOCK | SFD_CLOEXEC);
	if (target->signals >= 0)
		return g_steal_pointer(&target);
	op_set_errno_error(error, "cannot wait for signals");
	return NULL;
}

/* A reader that went away or a size limit must not cost the session. */
static void survive_failed_writes(void)
{
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

G_GNUC_NORETURN static void become_command(char *const *argv, int channel, const sigset_t *mask)
{
	char go;

	if (TEMP_FAILURE_RETRY(read(channel, &go, 1)) == 1) {
		sigprocmask(SIG_SETMASK, mask, NULL);
		execvp(argv[0], argv);
		op_write_fully(channel, &(int){ errno }, sizeof(int), NULL, NULL);
	}
	_exit(127);
}

op_target *op_target_command(char *const *argv, GError **error)
{
	sigset_t old_mask;
	g_autoptr(op_target) target = new_target(&old_mask, error);
	int ends[2];

	if (!target)
		return NULL;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
		op_set_errno_error(error, "cannot start %s", argv[0]);
		return NULL;
	}
	target->channel = ends[0];
	target->pid = fork();
	if (!target->pid) {
		close(ends[0]);
		become_command(argv, ends[1], &old_mask);
	}
	op_close(&ends[1]);
	if (target->pid < 0) {
		op_set_errno_error(error, "cannot start %s", argv[0]);
		return NULL;
	}
	target->command_line = g_strjoinv(" ", (char **)argv);
	signal(SIGCHLD, SIG_DFL); /* if it is ignored, the command's status is thrown away */
	survive_failed_writes();
	return g_steal_pointer(&target);
}

op_target *op_target_running(int pid, GError **error)
{
	op_target *target = new_target(NULL, error);

	if (!target)
		return NULL;
	target->pid = pid;
	if (pid)
		target->pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
	survive_failed_writes();
	return target;
}

void op_target_free(op_target *target)
{
	if (target->command_line && !target->reaped) {
		kill(target->pid, SIGKILL);
		waitpid(target->pid, NULL, 0);
	}
	op_close(&target->channel);
	op_close(&target->signals);
	op_close(&target->pidfd);
	g_free(target->command_line);
	g_free(target);
}

int op_target_pid(const op_target *target)
{
	return target->pid;
}

bool op_target_start(op_target *target, GError **error)
{
	op_autofd channel = op_steal_fd(&target->channel);
	int failure = 0;

	if (channel < 0)
		return true;
	if (!op_write_fully(channel, "", 1, "to the command", error))
		return false;
	/* A successful exec closes the other end. */
	if (op_read_fully(channel, &failure, sizeof(failure)) <= 0)
		return true;
	errno = failure;
	return op_fail_errno(error, "Failed to exec %s", target->command_line);
}

void op_target_fill_poll(const op_target *target, struct pollfd fds[OP_TARGET_POLL_COUNT])
{
	fds[0] = (struct pollfd){ .fd = target->signals, .events = POLLIN };
	fds[1] = (struct pollfd){ .fd = target->pidfd, .events = POLLIN };
}

static void ask_to_stop(op_target *target, const struct signalfd_siginfo *request)
{
	int number = (int)request->ssi_signo;

	if (target->next_signal)
		return;
	/* A script's background job ignores SIGINT; a terminal has sent it to the command too. */
	if (is_ignored(number))
		kill(target->pid, SIGTERM);
	else if (number != SIGINT || request->ssi_code != SI_KERNEL)
		kill(target->pid, number);
	kill(target->pid, SIGCONT); /* if it is stopped, it would never hear */
	target->next_signal = SIGTERM;
	target->deadline = op_now(CLOCK_MONOTONIC) + PATIENCE_BEFORE_TERM;
}

/* Only until it is reaped does /proc tell how long it ran, and then how long it was queued. */
static bool reap(op_target *target)
{
	g_autoptr(GString) times = NULL;
	siginfo_t ended = { 0 };

	if (!waitid(P_PID, target->pid, &ended, WEXITED | WNOHANG | WNOWAIT) && !ended.si_pid)
		return false;
	times = op_read_proc(target->pid, "schedstat");
	if (times)
		target->queued = g_ascii_strtoll(times->str + strcspn(times->str, " "), NULL, 10);
	return waitpid(target->pid, &target->wait_status, WNOHANG) != 0;
}

static bool command_is_over(op_target *target)
{
	target->reaped = target->reaped || reap(target);
	if (!target->reaped && target->next_signal && op_now(CLOCK_MONOTONIC) >= target->deadline) {
		kill(target->pid, target->next_signal);
		target->next_signal = SIGKILL;
		target->deadline += PATIENCE_BEFORE_KILL;
	}
	return target->reaped;
}

static bool process_is_over(const op_target *target)
{
	struct pollfd ended = { .fd = target->pidfd, .events = POLLIN };

	if (target->pidfd >= 0)
		return poll(&ended, 1, 0) > 0;
	return target->pid && kill(target->pid, 0) && errno == ESRCH; /* before Linux 5.3 */
}

bool op_target_is_over(op_target *target)
{
	struct signalfd_siginfo request;

	while (read(target->signals, &request, sizeof(request)) == sizeof(request)) {
		if (request.ssi_signo == SIGCHLD)
			continue;
		if (!target->command_line)
			return true;
		if (!command_is_over(target))
			ask_to_stop(target, &request);
	}
	return target->command_line ? command_is_over(target) : process_is_over(target);
}

void op_target_outlast(op_target *target)
{
	struct pollfd signals = { .fd = target->signals, .events = POLLIN };

	while (target->command_line && target->channel < 0 && !op_target_is_over(target))
		poll(&signals, 1, (int)(OP_SECOND / OP_MILLISECOND));
}

void op_target_stop(op_target *target)
{
	g_autoptr(GArray) family = g_array_new(false, false, sizeof(int));

	if (!target->command_line || target->reaped)
		return;
	op_list_descendants(target->pid, family);
	ask_to_stop(target, &(struct signalfd_siginfo){ .ssi_signo = SIGTERM });
	for (unsigned i = 0; i < family->len; i++)
		kill(g_array_index(family, int, i), SIGTERM);
	op_target_outlast(target);
}

int64_t op_target_time_queued(const op_target *target)
{
	return target->queued;
}

int op_target_wait_status(const op_target *target)
{
	return target->wait_status;
}

int op_target_exit_code(const op_target *target)
{
	int status = target->wait_status;

	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

#include "libop/session/statistics.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/file.h"

#define LOG_NAME "operf.log"

bool op_losses_matter(const struct op_run_totals *totals)
{
	return totals->lost + totals->unmapped > (totals->attributed + totals->unmapped) / 10000;
}

struct op_run_totals op_session_totals(const op_session *session)
{
	struct op_run_totals sum = { 0 };

	for (uint32_t i = 0; i < session->runs->len; i++) {
		const struct op_run_totals *totals = &op_session_run(session, i)->totals;

		sum.attributed += totals->attributed;
		sum.in_kernel += totals->in_kernel;
		sum.unmapped += totals->unmapped;
		sum.lost += totals->lost;
		sum.throttles += totals->throttles;
		sum.unmapped_frames += totals->unmapped_frames;
	}
	return sum;
}

static bool write_number(int dir, const char *name, uint64_t value, GError **error)
{
	g_autofree char *text = g_strdup_printf("%" PRIu64, value);

	return !value || op_replace_file(dir, name, text, strlen(text), 0644, error);
}

static bool mark_throttled(int stats, const op_session *session, GError **error)
{
	op_autofd dir = op_make_directory(stats, "throttled", 0755, error);

	for (uint32_t i = 0; dir >= 0 && i < session->events.len; i++) {
		g_autofree char *name = g_strndup(session->events.rows[i].name, NAME_MAX / 2);

		if (!op_replace_file(dir, g_strdelimit(name, "/.", '_'), "", 0, 0644, error))
			return false;
	}
	return dir >= 0;
}

bool op_statistics_write(int dir, const op_session *session, GError **error)
{
	struct op_run_totals totals = op_session_totals(session);
	op_autofd stats = op_make_directory(dir, "stats", 0755, error);
	bool any_lost = totals.lost || totals.unmapped || totals.unmapped_frames;

	return stats >= 0 &&
	       write_number(stats, "total_samples",
			    any_lost ? totals.attributed + totals.unmapped : 0, error) &&
	       write_number(stats, "lost_no_mapping", totals.unmapped, error) &&
	       write_number(stats, "lost_bt_no_mapping", totals.unmapped_frames, error) &&
	       write_number(stats, "lost_records_by_kernel", totals.lost, error) &&
	       (!totals.throttles || mark_throttled(stats, session, error));
}

void op_statistics_read(int dir, struct op_run_totals *totals)
{
	static const char *const unplaced[] = {
		"stats/lost_invalid_domain",
		"stats/lost_kernel",
		"stats/lost_samplefile",
		"stats/lost_no_mapping",
		"stats/lost_no_app_for_kernel_sample",
		"stats/lost_no_app_for_user_sample",
		"stats/lost_invalid_hypervisor_addr",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(unplaced); i++)
		totals->unmapped += op_read_number(dir, unplaced[i], 0);
	totals->unmapped_frames += op_read_number(dir, "stats/lost_bt_no_mapping", 0);
	totals->lost += op_read_number(dir, "stats/lost_records_by_kernel", 0);
	totals->throttles += !faccessat(dir, "stats/throttled", F_OK, 0);
}

static void put_time(GString *out, const char *what, int64_t nanoseconds)
{
	time_t seconds = nanoseconds / OP_SECOND;
	char text[64];

	g_string_append_printf(out, "Profiling %s at %s", what,
			       ctime_r(&seconds, text) ? text : "\n");
}

static GString *log_block(const struct op_run *run)
{
	const struct op_run_totals *totals = &run->totals;
	const struct {
		const char *what;
		uint64_t count;
	} lines[] = {
		{ "non-backtrace samples", totals->attributed + totals->unmapped },
		{ "kernel samples", totals->in_kernel },
		{ "user space samples", totals->attributed - totals->in_kernel },
		{ "samples lost due to sample address not in expected range for domain", 0 },
		{ "lost kernel samples", 0 },
		{ "samples lost due to sample file open failure", 0 },
		{ "samples lost due to no permanent mapping", totals->unmapped },
		{ "user context kernel samples lost due to no app info available", 0 },
		{ "user samples lost due to no app info available", 0 },
		{ "backtraces skipped due to no file mapping", totals->unmapped_frames },
		{ "hypervisor samples dropped due to address out-of-range", 0 },
		{ "samples lost reported by perf_events kernel", totals->lost },
	};
	GString *out = g_string_new("\n");

	put_time(out, "started", run->started);
	put_time(out, "stopped", run->stopped);
	g_string_append(out, "\n-- OProfile/operf Statistics --\n");
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
		g_string_append_printf(out, "Nr. %s: %" PRIu64 "\n", lines[i].what, lines[i].count);
	return out;
}

bool op_log_append(int samples_dir, const struct op_run *run, GError **error)
{
	g_autoptr(GString) block = log_block(run);
	op_autofd fd = openat(samples_dir, LOG_NAME,
			      O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	/* Whatever is there that is not a file of its own may lead outside the session. */
	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode) || status.st_nlink != 1) {
		op_close(&fd);
		fd = op_create_file(samples_dir, LOG_NAME, 0644, error);
	}
	return fd >= 0 && op_write_fully(fd, block->str, block->len, LOG_NAME, error);
}

#include "libutil/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "libutil/clock.h"

#define INTERVAL (250 * OP_MILLISECOND)
#define ERASE_LINE "\r\033[K"

void op_progress_show(op_progress *progress, uint64_t bytes, uint64_t total)
{
	int64_t now = op_now(CLOCK_MONOTONIC);
	bool is_first = !progress->due;

	if (now < progress->due)
		return;
	progress->due = isatty(STDERR_FILENO) ? now + INTERVAL : INT64_MAX;
	if (is_first)
		return;
	progress->shown = true;
	fprintf(stderr, ERASE_LINE "%s: %.1f MB", progress->label, (double)bytes / 1e6);
	if (total)
		fprintf(stderr, " (%.0f%%)", 100 * (double)MIN(bytes, total) / (double)total);
}

void op_progress_end(op_progress *progress)
{
	if (progress->shown)
		fputs(ERASE_LINE, stderr);
	progress->shown = false;
}

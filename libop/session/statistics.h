/* OProfile's accounts of lost samples: stats/ in the session, and operf.log beside it. */
#pragma once

#include "libop/session/session.h"

/* Whether so many samples were lost that OProfile would warn: more than 0.01 %. */
bool op_losses_matter(const struct op_run_totals *totals);

/* The sums over all runs. */
struct op_run_totals op_session_totals(const op_session *session);

bool op_statistics_write(int dir, const op_session *session, GError **error);

/* Adds the losses and throttling that stats/ in @dir tells of. */
void op_statistics_read(int dir, struct op_run_totals *totals);

bool op_log_append(int samples_dir, const struct op_run *run, GError **error);

#pragma once

#include "pe_profiling/ocount/ocount_options.h"

/*
 * The events to count, as this host lets this user count them, in the order of their labels.  One
 * that the host has no counter for is kept without encodings, unless all are like that.  Appends
 * what the user should know to @notes.
 */
GPtrArray *ocount_choose_events(const ocount_options *options, GPtrArray *notes, GError **error);

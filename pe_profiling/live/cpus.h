/* Which CPUs there are, and which come online later.  Lists are GArrays of int. */
#pragma once

#include <glib.h>
#include <stdbool.h>

GArray *op_online_cpus(GError **error);

/* Appends those that we may run on, since a container may be shown a made-up list. */
void op_add_allowed_cpus(GArray *cpus);

/* Appends to @cpus those that are offline, but could be switched on. */
void op_add_offline_cpus(GArray *cpus);

typedef struct op_cpu_watch op_cpu_watch;

/*
 * Watches for CPUs that run without our events, which are open on @covered.  Those of @whole_cpus
 * end when their CPU goes offline; those of tasks outlast that.  Only the CPUs in @wanted matter,
 * or all for NULL; it must outlive the result.
 */
op_cpu_watch *op_cpu_watch_new(const GArray *covered, bool whole_cpus, const GArray *wanted);
void op_cpu_watch_free(op_cpu_watch *watch);

/* Such CPUs that it has not named before, as "CPU 3" or "CPUs 2,3", to be freed; or NULL. */
char *op_cpu_watch_check(op_cpu_watch *watch);

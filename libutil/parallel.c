#include "libutil/parallel.h"

#include <glib.h>

/* Our jobs take milliseconds, and more threads would take longer to start than they save. */
#define MOST_THREADS 8

struct work {
	op_job *job;
	void *data;
	size_t count, next;
};

static void *take_jobs(void *data)
{
	struct work *work = data;

	for (size_t i; (i = __atomic_fetch_add(&work->next, 1, __ATOMIC_RELAXED)) < work->count;)
		work->job(i, work->data);
	return NULL;
}

void op_run_in_parallel(size_t count, op_job *job, void *data)
{
	size_t threads = count > 1 ? MIN(MIN(count, MOST_THREADS), g_get_num_processors()) : 1;
	struct work work = { job, data, count, 0 };
	GThread *others[MOST_THREADS];

	for (size_t i = 1; i < threads; i++)
		others[i] = g_thread_try_new("worker", take_jobs, &work, NULL);
	take_jobs(&work);
	for (size_t i = 1; i < threads; i++)
		g_clear_pointer(&others[i], g_thread_join);
}

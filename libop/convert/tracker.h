/*
 * Follows processes, threads and mappings through a stream of records in time order.  There is one
 * exception to that order: a recorder that attaches describes what it finds ahead of the records
 * from while it looked.  Its first sample comes after both.
 */
#pragma once

#include "libop/convert/off_cpu.h"
#include "libop/convert/process.h"

struct op_thread {
	struct op_process *process;
	const char *name; /* interned in the session; "" if unknown */
	uint32_t tid;
	uint64_t first_seen; /* the time of the first record that told of it */
	uint64_t exit_time;  /* 0 while it lives */
	struct op_blocking blocking;
};

typedef struct op_tracker op_tracker;

/* Whatever gets hit is entered in @session. */
op_tracker *op_tracker_new(op_session *session, const struct op_code_sources *sources);
void op_tracker_free(op_tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_tracker, op_tracker_free)

op_session *op_tracker_session(const op_tracker *tracker);
op_codes *op_tracker_codes(const op_tracker *tracker);

/*
 * Whether any process so far has mapped code that may change with no record to tell of it, so that
 * it must be named soon after it is hit: generated code, or a library that may be overwritten.
 */
bool op_tracker_has_fleeting_code(const op_tracker *tracker);

/* Says that what follows happened at the record time @now. */
void op_tracker_set_time(op_tracker *tracker, uint64_t now);

/* Call it after the last record: generated code gets the names that came late. */
void op_tracker_finish(op_tracker *tracker);

/* Takes in KSYMBOL, MMAP, MMAP2, COMM, FORK, EXIT and a loss of those, and ignores the rest. */
void op_tracker_follow(op_tracker *tracker, const struct op_record *record);

/* One that was never heard of is made up.  The pointer lasts until the next record is followed. */
struct op_thread *op_tracker_thread(op_tracker *tracker, uint32_t pid, uint32_t tid);

/* Of struct op_thread, which last as long.  The caller frees the list. */
GList *op_tracker_threads(const op_tracker *tracker);

/* What is at @address now, with its code set; NULL if nothing.  No @process means the kernel. */
const struct op_mapping *op_tracker_mapping(op_tracker *tracker, struct op_process *process,
					    uint64_t address);

/* The site of @address, or OP_NONE.  Kernel addresses always have one. */
uint32_t op_tracker_site(op_tracker *tracker, struct op_process *process, uint64_t address,
			 bool is_return);

/* Undoes op_process_hold(). */
void op_tracker_release(op_tracker *tracker, struct op_process *process);

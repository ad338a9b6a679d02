/*
 * One decoded perf record.  Live rings and every kind of recording yield this same structure.
 * Its strings and cursors borrow from the bytes that it was decoded from.
 */
#pragma once

#include "libop/record/layout.h"
#include "libutil/cursor.h"
#include "libutil/identity.h"

/* The names of the kernel's own mapping, as OProfile records them. */
#define OP_KALLSYMS_PATH "/proc/kallsyms"
#define OP_HIDDEN_KERNEL_PATH "no-vmlinux"

/* Ours, in a LOST record's misc: what was lost may have told of processes and mappings. */
#define OP_RECORD_MISC_TASKS_LOST (1 << 11)

/* The most that records and perf.data hold of a build id. */
#define OP_BUILD_ID_ROOM 20

/* Fields that the event's sample_type leaves out are zero or empty. */
struct op_sample {
	uint64_t ip, address;
	uint64_t period; /* the attribute's, if the record has none */
	uint64_t regs_abi;
	uint64_t regs_mask;	    /* the attribute's sample_regs_user */
	uint32_t chain_limit;	    /* and its sample_max_stack; 0 if unknown */
	struct op_cursor read;	    /* laid out by read_format */
	struct op_cursor callchain; /* u64 addresses and context markers, innermost first */
	struct op_cursor raw;
	struct op_cursor branches; /* for op_next_branch(), latest first */
	bool branches_are_calls;   /* they are the user stack */
	struct op_cursor regs;	   /* a u64 for each bit of sample_regs_user */
	struct op_cursor stack;	   /* the part of the user stack that was really copied */
	uint64_t stack_room;	   /* how much could have been */
	struct op_cursor rest;	   /* see struct op_sample_rest */
};

struct op_branch {
	uint64_t from, to, flags;
};

static inline struct op_branch op_next_branch(struct op_cursor *branches)
{
	struct op_branch branch = { .from = op_cursor_u64(branches) };

	branch.to = op_cursor_u64(branches);
	branch.flags = op_cursor_u64(branches);
	return branch;
}

/* The fields after the user stack, which few need. */
struct op_sample_rest {
	uint64_t weight, data_source, transaction;
	struct op_cursor interrupt_regs;
	uint64_t physical_address, cgroup, data_page_size, code_page_size;
	struct op_cursor aux;
};

/* MMAP and MMAP2. */
struct op_mmap {
	uint64_t start, length, offset;
	const char *path;	 /* for a kernel module, its name */
	const char *module_file; /* where that was loaded from; NULL if unknown */
	struct op_build_id build_id;
	uint32_t major, minor;
	uint64_t inode, generation; /* inode is 0 if unknown */
	bool executable;
};

struct op_record {
	uint32_t type; /* PERF_RECORD_* */
	uint16_t misc;
	uint32_t event; /* index in the layout; OP_NONE if the record's id is unknown */
	uint32_t pid, tid;
	uint32_t cpu;  /* OP_NONE if unknown */
	uint64_t time; /* 0 if unknown */
	uint64_t id;
	union {
		struct op_sample sample;
		struct op_mmap mmap;
		const char *comm;
		struct {
			uint32_t pid, tid;
		} parent;	       /* FORK and EXIT */
		uint64_t lost;	       /* LOST and LOST_SAMPLES */
		struct op_cursor body; /* any other type: all but the header and trailing id */
	};
	const void *bytes;
	uint32_t size;
};

/* Takes records in time order.  Returning false, with @error set, ends the stream. */
typedef bool op_record_sink(const struct op_record *record, void *data, GError **error);

/* Decodes the record that fills @bytes, header included.  @layout must have an event. */
bool op_record_decode(const op_layout *layout, const void *bytes, size_t size,
		      struct op_record *record, GError **error);

/* Those that @sample is too short for are zero or empty. */
struct op_sample_rest op_sample_decode_rest(const struct perf_event_attr *attr,
					    const struct op_sample *sample);

/* Appends an MMAP2, COMM, FORK, EXIT, SWITCH or LOST record as the kernel would for @attr. */
void op_record_encode(const struct perf_event_attr *attr, const struct op_record *record,
		      GString *out);

/*
 * Appends the bytes of @record, which are in host order, less the unused room for a stack.  The
 * caller may have lowered the size of that stack.
 */
void op_record_copy(const struct op_record *record, GString *out);

static inline bool op_record_loses_tasks(const struct op_record *record)
{
	return record->type == PERF_RECORD_LOST && record->misc & OP_RECORD_MISC_TASKS_LOST;
}

/* A record of an unknown event is taken to be laid out like those of the first. */
static inline const struct perf_event_attr *op_record_attr(const op_layout *layout,
							   const struct op_record *record)
{
	return &op_layout_event(layout, record->event == OP_NONE ? 0 : record->event)->attr;
}

static inline bool op_record_is_exec(const struct op_record *record)
{
	return record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC;
}

static inline bool op_record_is_mmap(const struct op_record *record)
{
	return record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;
}

static inline bool op_record_in_kernel(const struct op_record *record)
{
	return (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
}

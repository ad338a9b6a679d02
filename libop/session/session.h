/*
 * A session in memory: what the converter builds, the journal and the sample files store, and a
 * profile selects from.
 *
 * Everything is a table of distinct rows that refer to each other by id.  Rows are only ever added.
 * Strings in rows are interned in the session, so equal ones have equal addresses.
 */
#pragma once

#include "libop/image/image.h"
#include "libutil/table.h"

/* A thread or CPU that was not recorded. */
#define OP_ALL OP_NONE

/* The root of every stack whose outer frames could not be found. */
#define OP_TRUNCATED_MARKER "[truncated]"

enum op_stack_end {
	OP_STACK_WHOLE,
	OP_STACK_TOO_LARGE, /* it goes on beyond what the kernel may copy */
	OP_STACK_UNTOUCHED, /* the copy stopped at a page that was not in memory */
	OP_STACK_NO_RULE,   /* neither CFI nor a frame pointer led on */
	OP_STACK_NO_FILE,   /* nor would there be CFI, since the binary could not be opened */
	OP_STACK_ELSEWHERE, /* a signal handler ran on a stack of its own */
	OP_STACK_TOO_LONG,  /* the kernel followed as many frames as it may */
	OP_STACK_ENDS,
};

/* attributed + unmapped is every sample that arrived; lost ones never did. */
struct op_run_totals {
	uint64_t attributed, in_kernel, unmapped, lost;
	uint64_t throttles;
	uint64_t unmapped_frames;
	uint64_t stack_ends[OP_STACK_ENDS]; /* of the attributed ones; not stored */
};

/* One recording.  A session has several after --append. */
struct op_run {
	const char *command, *host, *kernel_release; /* "" if unknown */
	const char *origin;	  /* the directory it was read from; not stored */
	int64_t started, stopped; /* nanoseconds since the epoch; 0 if unknown */
	uint32_t cpu_type;
	double mhz;
	bool separate_thread, separate_cpu; /* what its classes and sample files tell apart */
	bool finished;			    /* else it is still running, or was cut short */
	bool missed_cpus;		    /* some came online later, and were not sampled */
	struct op_run_totals totals;
};

struct op_session_event {
	const char *name;
	uint64_t count; /* the period, or in frequency mode the frequency */
	uint32_t unit_mask;
	uint32_t by_frequency;
	/* The key ends here. */
	uint32_t cpu_type, code;		    /* as in a sample file's header */
	const char *description, *mask_description; /* "" if only the header's table can tell */
	uint32_t is_time;			    /* periods are nanoseconds */
};

enum op_image_kind {
	OP_IMAGE_FILE,	      /* keys are file offsets */
	OP_IMAGE_KERNEL_FILE, /* kallsyms or a vmlinux; keys count from the start of the text */
	OP_IMAGE_KERNEL_PART, /* a module, or no-vmlinux; the path is "/" and its name */
	OP_IMAGE_ANONYMOUS,   /* the path is a label such as "anon"; keys count from start */
	OP_IMAGE_KINDS,
};

/* How far the names of an image's sites can be trusted to be all there are. */
enum op_naming {
	OP_NAMED_NOT_YET, /* from OProfile: whatever binary is at its path will have to do */
	OP_NAMED_PARTLY,  /* the binary was stripped, or could not be had */
	OP_NAMED_FULLY,
};

/* One build of a binary, or one anonymous region. */
struct op_session_image {
	const char *path;
	struct op_build_id build_id;
	uint64_t size;	     /* 0 if unknown, and where the build id makes it needless */
	int64_t mtime;	     /* likewise; in nanoseconds */
	uint64_t start, end; /* of an anonymous region; end is its last byte */
	uint32_t tgid;	     /* likewise */
	uint32_t generation; /* tells apart code that followed other code in one region */
	uint64_t kind;	     /* enum op_image_kind */
	/* The key ends here. */
	const char *name;   /* as reports show it */
	int64_t file_mtime; /* for sample files */
	enum op_naming naming;
};

struct op_session_symbol {
	const char *name;
	uint64_t address;
	uint32_t image, size;
};

/* Of a generated function, which no file holds; see jit_body.h.  The last for a symbol counts. */
struct op_session_body {
	const char *bytes;
	uint32_t symbol, size;
};

/* A place in the code. */
struct op_site {
	uint64_t key;
	uint32_t image;
	uint16_t is_return;	 /* a return address: what was running is the byte before it */
	uint16_t inlined_frames; /* how many lie inside this one; only a profile adds such sites */
	/* The key ends here. */
	uint64_t address; /* the key, until the site is named */
	uint32_t symbol;  /* or OP_NONE */
};

/* A node of the prefix tree: the stack of its innermost site and all that called it. */
struct op_stack {
	uint32_t caller; /* always a lower id, or OP_NONE */
	uint32_t site;
};

/* A thread while it had one name and ran one program. */
struct op_task {
	const char *app; /* the path of its executable; for a kernel thread, "/" and its name */
	const char *name;
	uint32_t run, tgid, tid;
	uint32_t is_kernel_thread;
};

struct op_context {
	uint32_t event, task, cpu;
	uint32_t zero;
};

struct op_count {
	uint32_t context, stack;
	uint64_t samples, period;
};

/* All that OProfile keeps of stacks.  Only sessions read from sample files have them. */
struct op_arc {
	uint32_t context, caller, callee; /* the last two are sites */
	uint32_t zero;
	uint64_t samples;
};

typedef struct op_session {
	GArray *runs; /* of struct op_run */
	OP_TABLE(struct op_session_event) events;
	OP_TABLE(struct op_session_image) images;
	OP_TABLE(struct op_session_symbol) symbols;
	OP_TABLE(struct op_session_body) bodies;
	OP_TABLE(struct op_site) sites;
	OP_TABLE(struct op_stack) stacks;
	OP_TABLE(struct op_task) tasks;
	OP_TABLE(struct op_context) contexts;
	OP_TABLE(struct op_count) counts;
	OP_TABLE(struct op_arc) arcs;
	GStringChunk *strings;
} op_session;

op_session *op_session_new(void);
void op_session_free(op_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_session, op_session_free)

/* NULL becomes "". */
const char *op_session_intern(op_session *session, const char *text);

/* These intern the strings of their row, and return the id of the row with its key. */
uint32_t op_session_add_run(op_session *session, struct op_run run);
uint32_t op_session_add_event(op_session *session, struct op_session_event event);
uint32_t op_session_add_image(op_session *session, struct op_session_image image);
uint32_t op_session_add_symbol(op_session *session, struct op_session_symbol symbol);
uint32_t op_session_add_task(op_session *session, struct op_task task);

void op_session_add_body(op_session *session, uint32_t symbol, const void *bytes, uint32_t size);

static inline struct op_run *op_session_run(const op_session *session, uint32_t run)
{
	return &g_array_index(session->runs, struct op_run, run);
}

/* There must be one. */
static inline struct op_run *op_session_last_run(const op_session *session)
{
	return op_session_run(session, session->runs->len - 1);
}

static inline const struct op_task *op_context_task(const op_session *session, uint32_t context)
{
	return &session->tasks.rows[session->contexts.rows[context].task];
}

static inline const struct op_run *op_context_run(const op_session *session, uint32_t context)
{
	return op_session_run(session, op_context_task(session, context)->run);
}

/* The innermost site of @stack. */
static inline const struct op_site *op_stack_site(const op_session *session, uint32_t stack)
{
	return &session->sites.rows[session->stacks.rows[stack].site];
}

/* An address within the instruction that was running: before a return address, the call. */
static inline uint64_t op_site_running_address(const struct op_site *site)
{
	return site->address - site->is_return;
}

static inline uint32_t op_session_add_site(op_session *session, uint32_t image, uint64_t key,
					   bool is_return)
{
	struct op_site site = { key, image, is_return, 0, key, OP_NONE };

	return op_table_intern(&session->sites, &site);
}

static inline uint32_t op_session_add_stack(op_session *session, uint32_t caller, uint32_t site)
{
	struct op_stack stack = { caller, site };

	return op_table_intern(&session->stacks, &stack);
}

static inline uint32_t op_session_add_context(op_session *session, uint32_t event, uint32_t task,
					      uint32_t cpu)
{
	struct op_context context = { event, task, cpu, 0 };

	return op_table_intern(&session->contexts, &context);
}

/* A site that stands for no code: the function @name, in an anonymous image of that name. */
uint32_t op_session_add_marker(op_session *session, const char *name);

void op_session_count(op_session *session, struct op_count count);
void op_session_count_arc(op_session *session, struct op_arc arc);

/* Fills in the build id, size and mtimes of @image. */
void op_session_image_identify(struct op_session_image *image, const struct op_identity *identity);
/* What a file must match to be @image. */
struct op_identity op_session_image_identity(const struct op_session_image *image);

/* Gives @site its address and symbol from @code, which must be the build that was sampled. */
void op_session_name_site(op_session *session, uint32_t site, op_image *code);

/* The same for every site of @image. */
void op_session_name_image(op_session *session, uint32_t image, op_image *code);

/* The mean period of each event, which is its count unless it is sampled by frequency. */
uint64_t *op_session_periods(const op_session *session);

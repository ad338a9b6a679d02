/* Finds the code behind each mapping, and makes sure that it is the very code that was mapped. */
#pragma once

#include "libop/record/record.h"
#include "libop/session/session.h"

/* Where names may come from. */
struct op_code_sources {
	const char *root; /* prefix for paths, or NULL */
	/* The records are this host's, so /proc and inode numbers apply. */
	bool local;
	bool removes_dumps;   /* those of libopagent, once their processes have ended */
	int64_t clock_origin; /* nanoseconds since the epoch of record time 0; 0 if unknown */
	/*
	 * Unless it is 0, the records may have been made here earlier: a file with the recorded
	 * inode will do if it has not been written since this time, in nanoseconds since the epoch.
	 */
	int64_t unchanged_since;
	int64_t began;	      /* when the recording did, or later; on the same clock */
	bool same_host;	      /* they were, as far as its name can tell */
	const char *kallsyms; /* a list of symbols for modules, or NULL */
	/* Those of the recorded host, or NULL.  They stay the caller's. */
	op_image *kernel, *vdsos[OP_ABIS];
};

/* The parent of a process, and so on; 0 where unknown.  They often outlive it in the same root. */
struct op_ancestors {
	uint32_t pids[4];
};

/* One build of a file, a part of the kernel, or an anonymous region. */
typedef struct op_code op_code;
/* Owns every op_code. */
typedef struct op_codes op_codes;

op_codes *op_codes_new(op_session *session, const struct op_code_sources *sources);
void op_codes_free(op_codes *codes);

const struct op_code_sources *op_codes_sources(const op_codes *codes);

/* The label of an anonymous mapping, which lives as long as the session; NULL if it is a file's. */
const char *op_codes_label(op_codes *codes, const struct op_record *mmap);

/* Show it each anonymous mapping.  A 32-bit vdso can be had only from a process that has it. */
void op_codes_notice_vdso(op_codes *codes, const struct op_record *mmap);

op_code *op_codes_file(op_codes *codes, const struct op_record *mmap,
		       struct op_ancestors ancestors);
/* The core of the kernel, or a module. */
op_code *op_codes_kernel(op_codes *codes, const struct op_mmap *map);
/* A module, or code that the kernel generated.  It takes over @image, which can be NULL. */
op_code *op_codes_kernel_part(op_codes *codes, const char *name, op_image *image);
/* @program is that of the process, or NULL. */
op_code *op_codes_anonymous(op_codes *codes, const char *label, uint32_t tgid, uint64_t start,
			    uint64_t end, op_code *program);

/* Interned in the session. */
const char *op_code_path(const op_code *code);

/* NULL if it cannot be had. */
op_image *op_code_image(op_codes *codes, op_code *code);

/* The id of a place in @code.  A new site is named at once, while the file is still there. */
uint32_t op_code_site(op_codes *codes, op_code *code, uint64_t key, bool is_return);

/* The files of a session's images, as far as they can be found now and are the ones sampled. */
#pragma once

#include "libop/image/lines.h"
#include "libop/session/session.h"

struct op_binary_search {
	const char *root;    /* a prefix for every path, or NULL */
	char *const *dirs;   /* searched by base name for what is not at its own path; or NULL */
	bool from_elsewhere; /* the session is an archive, so this kernel is not the one sampled */
};

typedef struct op_binaries op_binaries;

/* All arguments must outlive it. */
op_binaries *op_binaries_new(op_session *session, const struct op_binary_search *search,
			     GPtrArray *warnings);
void op_binaries_free(op_binaries *binaries);

/* NULL if it cannot be had; if it should have a file, that is warned of once. */
op_image *op_binaries_open(op_binaries *binaries, uint32_t image);

/* Where the file of the image or app @name is now; @name itself if nowhere else. */
const char *op_binaries_real_path(op_binaries *binaries, const char *name);

/* Whether any that was asked for should have a file, but has none that can be used. */
bool op_binaries_any_unusable(const op_binaries *binaries);

/* Names the sites of those images, among the @wanted, that can be named better than is stored. */
void op_binaries_name_sites(op_binaries *binaries, const bool *wanted);

/* Reads the debug information of the @wanted images side by side, instead of when it is used. */
void op_binaries_prepare_lines(op_binaries *binaries, const bool *wanted, bool for_inlined);
/* NULL if there is no debug information. */
op_lines *op_binaries_lines(op_binaries *binaries, uint32_t image);
struct op_source_line op_binaries_line(op_binaries *binaries, uint32_t image, uint64_t address);
/* As op_lines_find_inlined().  The first unusable .dwo or .dwp of an image is warned of. */
void op_binaries_inlined(op_binaries *binaries, uint32_t image, uint64_t address, GArray *calls);

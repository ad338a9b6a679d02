/*
 * Generated code in a session.  Its sites are in the anonymous regions that the process mapped. Its
 * symbols are in images of their own, which have no range, so that a function is one symbol however
 * the regions change.  The symbols of one such image never overlap.
 */
#pragma once

#include "libop/session/session.h"

#define OP_JIT_LABEL "jit"
#define OP_JIT_OBJECT_SUFFIX ".jo"

/* Whether a runtime can have put code in an anonymous mapping that has @label. */
static inline bool op_label_allows_jit(const char *label)
{
	return !g_str_has_prefix(label, "[v"); /* vdso, vsyscall, vectors */
}

static inline bool op_image_has_jit_symbols(const struct op_session_image *image)
{
	return image->kind == OP_IMAGE_ANONYMOUS && !strcmp(image->path, OP_JIT_LABEL);
}

/* The image whose addresses and lines apply to @site. */
static inline uint32_t op_site_code(const op_session *session, const struct op_site *site)
{
	return site->symbol == OP_NONE ? site->image : session->symbols.rows[site->symbol].image;
}

/* The image for symbols of one @generation.  @birth tells processes with one id apart. */
uint32_t op_session_add_jit_image(op_session *session, uint32_t tgid, int64_t birth,
				  uint32_t generation);

/* For each such image that has code or lines, by its id, an array of struct op_jit_function. */
GHashTable *op_jit_functions_by_image(const op_session *session);

/* The code and lines of one such array; NULL for NULL. */
op_image *op_jit_image_new(GArray *functions);

/* How many samples of the session's last run are in generated code that has no name. */
uint64_t op_jit_unnamed_samples(const op_session *session);

/* Puts a PID.jo beside the regions of each process that has symbols, among the files in @dir. */
bool op_jit_objects_write(int dir, const op_session *session, GError **error);

/*
 * Makes all the code of such a process one image, with the name of that file.  Sites that have no
 * names yet are named from it.
 */
void op_jit_objects_read(int dir, const char *dir_name, op_session *session, GPtrArray *warnings);

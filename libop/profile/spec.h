/* A profile specification: the words that say which samples a report is about. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum op_spec_tag {
	OP_SPEC_APP,
	OP_SPEC_IMAGE,
	OP_SPEC_NOT_IMAGE,
	OP_SPEC_EVENT,
	OP_SPEC_COUNT,
	OP_SPEC_UNIT_MASK,
	OP_SPEC_CPU,
	OP_SPEC_TGID,
	OP_SPEC_TID,
	OP_SPEC_SESSION,
	OP_SPEC_NOT_SESSION,
	OP_SPEC_ARCHIVE,
	OP_SPEC_NAME,	   /* words without a tag */
	OP_SPEC_DIRECTORY, /* those of them that are session directories */
	OP_SPEC_TAGS,
};

struct op_spec_item {
	char *text;
	char *path;	 /* of an image name: the file that it names from here */
	uint64_t number; /* under the tags that take numbers */
};

typedef struct op_spec {
	/* Of struct op_spec_item; NULL where there is no restriction. */
	GArray *items[OP_SPEC_TAGS];
} op_spec;

/*
 * Splits `COMMON { BEFORE } { AFTER }` into the words of two specifications, which the caller
 * frees.  Without braces, *@before is NULL and *@after has all the words.
 */
bool op_spec_split(char *const *words, GStrv *before, GStrv *after, GError **error);

op_spec *op_spec_parse(char *const *words, GError **error);
void op_spec_free(op_spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_spec, op_spec_free)

/* As it is typed, without the colon; "" for words without one. */
const char *op_spec_tag_name(enum op_spec_tag tag);

static inline struct op_spec_item *op_spec_item(const op_spec *spec, enum op_spec_tag tag,
						unsigned index)
{
	return &g_array_index(spec->items[tag], struct op_spec_item, index);
}

/* Whether @word is the path of a directory that holds samples/. */
bool op_is_session_directory(const char *word);

/* The directory of `archive:`, or NULL. */
const char *op_spec_archive(const op_spec *spec);

/* What the tags on events, threads and CPUs are compared with. */
struct op_spec_context {
	const char *event;
	uint64_t count;
	uint32_t unit_mask, tgid, tid, cpu;
};

bool op_spec_allows_context(const op_spec *spec, struct op_spec_context context);

/* It holds if @tag was not given. */
bool op_spec_allows_word(const op_spec *spec, enum op_spec_tag tag, const char *word);

/* Whether all the tags on images let through the samples of @app in @image. */
bool op_spec_allows_images(const op_spec *spec, const char *app, const char *image);

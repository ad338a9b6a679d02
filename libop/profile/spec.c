#include "libop/profile/spec.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "libutil/error.h"
#include "libutil/text.h"

static const char *const tag_names[] = {
	[OP_SPEC_APP] = "image",
	[OP_SPEC_IMAGE] = "lib-image",
	[OP_SPEC_NOT_IMAGE] = "image-exclude",
	[OP_SPEC_EVENT] = "event",
	[OP_SPEC_COUNT] = "count",
	[OP_SPEC_UNIT_MASK] = "unit-mask",
	[OP_SPEC_CPU] = "cpu",
	[OP_SPEC_TGID] = "tgid",
	[OP_SPEC_TID] = "tid",
	[OP_SPEC_SESSION] = "session",
	[OP_SPEC_NOT_SESSION] = "session-exclude",
	[OP_SPEC_ARCHIVE] = "archive",
	[OP_SPEC_NAME] = NULL,
};

const char *op_spec_tag_name(enum op_spec_tag tag)
{
	return tag >= OP_SPEC_NAME ? "" : tag_names[tag];
}

static void clear_item(void *data)
{
	struct op_spec_item *item = data;

	g_free(item->text);
	g_free(item->path);
}

/* A program that has been deleted since is still meant by its name. */
static char *resolve(const char *name)
{
	char *path = realpath(name, NULL);

	return path ? path : g_canonicalize_filename(name, NULL);
}

static bool takes_numbers(enum op_spec_tag tag)
{
	return tag >= OP_SPEC_COUNT && tag <= OP_SPEC_TID;
}

static bool add_item(op_spec *spec, enum op_spec_tag tag, const char *text, GError **error)
{
	struct op_spec_item item = { 0 };

	if (takes_numbers(tag) && !op_parse_decimal_or_hex(text, &item.number))
		return op_fail(error, OP_ERROR_INVALID, "%s: takes numbers or \"all\", not \"%s\"",
			       tag_names[tag], text);
	item.text = g_strdup(text);
	if (tag <= OP_SPEC_NOT_IMAGE || tag == OP_SPEC_NAME)
		item.path = resolve(text);
	if (!spec->items[tag]) {
		spec->items[tag] = g_array_new(false, false, sizeof(item));
		g_array_set_clear_func(spec->items[tag], clear_item);
	}
	g_array_append_val(spec->items[tag], item);
	return true;
}

bool op_is_session_directory(const char *word)
{
	g_autofree char *samples = g_build_filename(word, "samples", NULL);

	return *word && g_file_test(samples, G_FILE_TEST_IS_DIR);
}

static bool add_word(op_spec *spec, const char *word, GError **error)
{
	const char *colon = strchrnul(word, ':');
	g_autofree char *tag_name = g_strndup(word, colon - word);
	int tag = *colon ? op_choose(tag_name, tag_names, "tag", NULL) : -1;
	g_auto(GStrv) values = NULL;

	if (tag < 0)
		return add_item(spec,
				op_is_session_directory(word) ? OP_SPEC_DIRECTORY : OP_SPEC_NAME,
				word, error);
	g_clear_pointer(&spec->items[tag], g_array_unref);
	values = op_split_list(colon + 1);
	if (!*values)
		return op_fail(error, OP_ERROR_INVALID, "%s needs a value after the colon", word);
	if (tag == OP_SPEC_ARCHIVE)
		return add_item(spec, tag, colon + 1, error);
	for (char **value = values; *value; value++)
		if (takes_numbers(tag) && !g_ascii_strcasecmp(*value, "all"))
			return true;
	for (char **value = values; *value; value++)
		if (!add_item(spec, tag, *value, error))
			return false;
	return true;
}

enum part {
	COMMON,
	BEFORE,
	AFTER,
	PARTS
};

/* Returns how many pairs of braces there are, or -1 if they are not those of two parts. */
static int sort_into_parts(char *const *words, GPtrArray *parts[PARTS])
{
	enum part part = COMMON;
	int pairs = 0;

	for (; *words; words++) {
		bool both = !strcmp(*words, "{}");
		bool opens = both || !strcmp(*words, "{"), closes = both || !strcmp(*words, "}");

		if (opens ? part != COMMON || pairs == AFTER : closes && part == COMMON)
			return -1;
		if (opens)
			part = ++pairs;
		if (closes)
			part = COMMON;
		if (!opens && !closes)
			g_ptr_array_add(parts[part], *words);
	}
	return part == COMMON && pairs != BEFORE ? pairs : -1;
}

static GStrv join_parts(const GPtrArray *common, const GPtrArray *own)
{
	GStrv words = g_new0(char *, common->len + own->len + 1);

	for (unsigned i = 0; i < common->len + own->len; i++)
		words[i] =
			g_strdup(i < common->len ? common->pdata[i] : own->pdata[i - common->len]);
	return words;
}

bool op_spec_split(char *const *words, GStrv *before, GStrv *after, GError **error)
{
	g_autoptr(GPtrArray) common = g_ptr_array_new(), first = g_ptr_array_new(),
			     second = g_ptr_array_new();
	int pairs = sort_into_parts(words, (GPtrArray *[]){ common, first, second });

	if (pairs < 0 || (!first->len && second->len))
		return op_fail(
			error, OP_ERROR_INVALID,
			"invalid profile specification: %s.\n"
			"Write it as in: opreport --symbols { session:previous } { }",
			pairs < 0 ? "it takes two pairs of braces, each brace a word of its own" :
				    "the first pair of braces is empty");
	*before = pairs ? join_parts(common, first) : NULL;
	*after = join_parts(common, second);
	return true;
}

static bool check_words(char *const *words, GError **error)
{
	static const char *const braces[] = { "{", "}", "{}", NULL };
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (; *words; words++) {
		if (g_strv_contains(braces, *words))
			return op_fail(error, OP_ERROR_INVALID,
				       "differential profiles not allowed");
		if (!g_hash_table_add(seen, *words))
			return op_fail(error, OP_ERROR_INVALID, "%s is specified more than once",
				       *words);
	}
	return true;
}

op_spec *op_spec_parse(char *const *words, GError **error)
{
	g_autoptr(op_spec) spec = g_new0(op_spec, 1);

	if (!check_words(words, error))
		return NULL;
	for (char *const *word = words; *word; word++)
		if (!add_word(spec, *word, error))
			return NULL;
	return g_steal_pointer(&spec);
}

void op_spec_free(op_spec *spec)
{
	for (int tag = 0; tag < OP_SPEC_TAGS; tag++)
		g_clear_pointer(&spec->items[tag], g_array_unref);
	g_free(spec);
}

const char *op_spec_archive(const op_spec *spec)
{
	return spec->items[OP_SPEC_ARCHIVE] ? op_spec_item(spec, OP_SPEC_ARCHIVE, 0)->text : NULL;
}

static bool allows_number(const op_spec *spec, enum op_spec_tag tag, uint64_t number)
{
	for (unsigned i = 0; spec->items[tag] && i < spec->items[tag]->len; i++)
		if (op_spec_item(spec, tag, i)->number == number)
			return true;
	return !spec->items[tag];
}

bool op_spec_allows_word(const op_spec *spec, enum op_spec_tag tag, const char *word)
{
	for (unsigned i = 0; spec->items[tag] && i < spec->items[tag]->len; i++)
		if (!g_ascii_strcasecmp(op_spec_item(spec, tag, i)->text, word))
			return true;
	return !spec->items[tag];
}

bool op_spec_allows_context(const op_spec *spec, struct op_spec_context context)
{
	return op_spec_allows_word(spec, OP_SPEC_EVENT, context.event) &&
	       allows_number(spec, OP_SPEC_COUNT, context.count) &&
	       allows_number(spec, OP_SPEC_UNIT_MASK, context.unit_mask) &&
	       allows_number(spec, OP_SPEC_TGID, context.tgid) &&
	       allows_number(spec, OP_SPEC_TID, context.tid) &&
	       allows_number(spec, OP_SPEC_CPU, context.cpu);
}

static bool matches(const op_spec *spec, enum op_spec_tag tag, const char *name)
{
	for (unsigned i = 0; i < spec->items[tag]->len; i++) {
		const struct op_spec_item *item = op_spec_item(spec, tag, i);

		if (!strcmp(item->path, name) || !fnmatch(item->text, name, 0))
			return true;
	}
	return false;
}

static bool matches_either(const op_spec *spec, enum op_spec_tag tag, const char *app,
			   const char *image)
{
	return matches(spec, tag, app) || matches(spec, tag, image);
}

bool op_spec_allows_images(const op_spec *spec, const char *app, const char *image)
{
	return (!spec->items[OP_SPEC_APP] || matches(spec, OP_SPEC_APP, app)) &&
	       (!spec->items[OP_SPEC_IMAGE] || matches(spec, OP_SPEC_IMAGE, image)) &&
	       (!spec->items[OP_SPEC_NAME] || matches_either(spec, OP_SPEC_NAME, app, image)) &&
	       (!spec->items[OP_SPEC_NOT_IMAGE] ||
		!matches_either(spec, OP_SPEC_NOT_IMAGE, app, image));
}

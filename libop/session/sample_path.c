#include "libop/session/sample_path.h"

#include <inttypes.h>
#include <limits.h>

#include "libutil/text.h"

/* Three of these and the session directory must fit in PATH_MAX for OProfile to open the file. */
#define LONGEST_PATH 1000
#define LONGEST_NAME 160
#define SAFE_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=:,@[] "

static bool fits_grammar(const char *path)
{
	if (*path != '/' || strlen(path) > LONGEST_PATH)
		return false;
	for (size_t length; *path++; path += length) {
		length = strcspn(path, "/");
		/* The last test takes in "." and "..". */
		if (length > NAME_MAX || (*path == '{' && path[length - 1] == '}') ||
		    (length <= 2 && strspn(path, ".") == length))
			return false;
	}
	return true;
}

/* A short name that @text alone yields, and that still hints at it. */
static void put_stand_in(GString *out, const char *text, const char *hint)
{
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
	g_autofree char *safe = g_strndup(hint, LONGEST_NAME / 2);

	g_string_append_printf(out, "%s-%.12s", g_strcanon(safe, SAFE_CHARACTERS, '_'), digest);
}

static void put_name(GString *out, const char *name)
{
	size_t length = strlen(name);

	if (length && length <= LONGEST_NAME && strspn(name, SAFE_CHARACTERS) == length)
		g_string_append(out, name);
	else
		put_stand_in(out, name, name);
}

static void put_image(GString *out, const struct op_session_image *image, bool is_callee)
{
	if (image->kind == OP_IMAGE_ANONYMOUS) {
		g_string_append(out, "{anon:");
		put_name(out, is_callee ? "anon" : image->path);
		g_string_append_printf(out, "}/%u.0x%" PRIx64 ".0x%" PRIx64 "/", image->tgid,
				       image->start, image->end);
		return;
	}
	g_string_append(out, image->kind == OP_IMAGE_KERNEL_PART ? "{kern}" : "{root}");
	if (fits_grammar(image->path))
		g_string_append(out, image->path);
	else
		put_stand_in(g_string_append(out, "/" PACKAGE "-stand-in/"), image->path,
			     op_base_name(image->path));
	g_string_append_c(out, '/');
}

static void put_field(GString *out, uint32_t value)
{
	if (value == OP_ALL)
		g_string_append(out, ".all");
	else
		g_string_append_printf(out, ".%u", value);
}

char *op_sample_path_format(const struct op_sample_path *path)
{
	GString *out = g_string_new(NULL);

	put_image(out, &path->app, false);
	put_image(g_string_append(out, "{dep}/"), &path->image, false);
	if (path->callee.path)
		put_image(g_string_append(out, "{cg}/"), &path->callee, true);
	put_name(out, path->event);
	g_string_append_printf(out, ".%" PRIu64 ".%u", MIN(path->count, INT32_MAX),
			       path->unit_mask);
	put_field(out, path->tgid);
	put_field(out, path->tid);
	put_field(out, path->cpu);
	return g_string_free(out, false);
}

static bool parse_field(const char *text, uint32_t *value)
{
	uint64_t number = OP_ALL;
	bool ok = !strcmp(text, "all") || (op_parse_u64(text, 10, &number) && number <= UINT32_MAX);

	*value = number;
	return ok;
}

static bool parse_region(const char *text, struct op_session_image *image)
{
	g_auto(GStrv) fields = g_strsplit(text, ".", -1);

	image->kind = OP_IMAGE_ANONYMOUS;
	return g_strv_length(fields) == 3 && parse_field(fields[0], &image->tgid) &&
	       op_parse_u64(fields[1], 16, &image->start) &&
	       op_parse_u64(fields[2], 16, &image->end);
}

static bool parse_image(char *text, op_session *session, struct op_session_image *image)
{
	char *close = strstr(text, "}/");

	if (!close)
		return false;
	*close = '\0';
	if (g_str_has_prefix(text, "{anon:")) {
		image->path = op_session_intern(session, text + strlen("{anon:"));
		return parse_region(close + 2, image);
	}
	image->kind = strcmp(text, "{kern") ? OP_IMAGE_FILE : OP_IMAGE_KERNEL_PART;
	image->path = op_session_intern(session, close + 1);
	return image->kind == OP_IMAGE_KERNEL_PART || !strcmp(text, "{root");
}

static bool parse_leaf(const char *text, op_session *session, struct op_sample_path *path)
{
	g_auto(GStrv) fields = g_strsplit(text, ".", -1);

	path->event = op_session_intern(session, fields[0]);
	return g_strv_length(fields) == 6 && op_parse_u64(fields[1], 10, &path->count) &&
	       parse_field(fields[2], &path->unit_mask) && parse_field(fields[3], &path->tgid) &&
	       parse_field(fields[4], &path->tid) && parse_field(fields[5], &path->cpu);
}

/* Ends @text at @separator, and returns what follows that; NULL if it is not there. */
static char *cut_at(char *text, const char *separator)
{
	char *found = text ? strstr(text, separator) : NULL;

	if (!found)
		return NULL;
	*found = '\0';
	return found + strlen(separator);
}

bool op_sample_path_parse(const char *text, op_session *session, struct op_sample_path *path)
{
	const char *leaf = op_base_name(text);
	g_autofree char *app = g_strndup(text, MAX(leaf - text, 1) - 1);
	char *image = cut_at(app, "/{dep}/"), *callee = cut_at(image, "/{cg}/");

	*path = (struct op_sample_path){ 0 };
	return image && parse_image(app, session, &path->app) &&
	       parse_image(image, session, &path->image) &&
	       (!callee || parse_image(callee, session, &path->callee)) &&
	       parse_leaf(leaf, session, path);
}

#include "libop/event/event_spec.h"

#include "libop/event/event.h"
#include "libop/event/unit_mask.h"
#include "libutil/error.h"
#include "libutil/text.h"

GStrv op_split_event_list(const char *list)
{
	GPtrArray *items = g_ptr_array_new();
	bool inside = false;

	for (const char *start = list, *at = list;; at++) {
		g_autofree char *item = NULL;

		inside ^= *at == '/';
		if (*at && (*at != ',' || inside))
			continue;
		item = g_strstrip(g_strndup(start, at - start));
		if (*item)
			g_ptr_array_add(items, g_steal_pointer(&item));
		if (!*at)
			break;
		start = at + 1;
	}
	g_ptr_array_add(items, NULL);
	return (GStrv)g_ptr_array_free(items, false);
}

static bool refuse_part(const char *part, GError **error)
{
	return op_fail(error, OP_ERROR_INVALID, "Invalid event part %s", part);
}

static bool is_modifiers(const char *field)
{
	return *field && !field[strspn(field, "ukpP")];
}

/* Returns the fields, of which the first is what stands between the head and the first colon. */
static GStrv parse_head(const char *text, op_event_spec *spec, GError **error)
{
	size_t length = strcspn(text, ":/");

	spec->name = g_strstrip(g_strndup(text, length));
	if (*spec->name == '{') {
		op_set_error(error, OP_ERROR_INVALID,
			     "Events cannot be grouped. List them without the braces.");
		return NULL;
	}
	if (text[length] == '/') {
		const char *terms = text + length + 1, *end = strchr(terms, '/');
		g_autofree char *inside = end ? g_strndup(terms, end - terms) : NULL;

		if (!end) {
			op_set_error(error, OP_ERROR_INVALID, "Event %s lacks its closing slash",
				     text);
			return NULL;
		}
		spec->terms = op_split_list(inside);
		length = end + 1 - text;
	}
	spec->head = g_strstrip(g_strndup(text, length));
	if (*spec->name)
		return g_strsplit(text + length, ":", -1);
	op_set_error(error, OP_ERROR_INVALID, "Event %s has no name", text);
	return NULL;
}

/* Moves the modifiers to @letters, wherever they stand, and leaves the fields that have places. */
static bool sort_fields(char **fields, GString *letters, GPtrArray *placed, GError **error)
{
	for (char **field = fields; *field; field++) {
		if (is_modifiers(g_strstrip(*field)))
			g_string_append(letters, *field);
		else if (field != fields)
			g_ptr_array_add(placed, *field);
		else if (**field)
			return refuse_part(*field, error);
	}
	g_ptr_array_add(placed, NULL);
	return true;
}

/* The next field, or NULL if it is empty or there is none. */
static const char *take(char ***field)
{
	const char *text = **field ? *(*field)++ : "";

	return *text ? text : NULL;
}

static bool is_name(const char *field)
{
	uint64_t number;

	/* Some masks start with a digit, such as 4K. */
	return field && *field && *field != '-' && !op_parse_u64(field, 0, &number) &&
	       field[strspn(field, "0123456789")];
}

static bool parse_mode(const char *text, bool *mode, GError **error)
{
	uint64_t number = 1;

	if (text && !op_parse_u64(text, 0, &number))
		return refuse_part(text, error);
	*mode = number;
	return true;
}

static bool parse_fields(char **field, bool has_count, op_event_spec *spec, GError **error)
{
	const char *count, *kernel, *user;

	if (is_name(*field))
		spec->word = g_strdup(take(&field));
	count = has_count && !is_name(*field) ? take(&field) : NULL;
	if (count &&
	    (!op_parse_u64(count, 0, &spec->count) || !spec->count || spec->count > INT64_MAX))
		return op_fail(error, OP_ERROR_INVALID, "Invalid count for event %s:%s", spec->head,
			       count);
	/* After a named mask, the mask's own place is left out unless both modes follow it. */
	if (!spec->word || g_strv_length(field) > 2)
		spec->mask = g_strdup(take(&field));
	if (spec->word && !op_mask_is_default(spec->mask))
		return refuse_part(spec->mask, error);
	kernel = take(&field);
	user = take(&field);
	if (!parse_mode(kernel, &spec->kernel, error) || !parse_mode(user, &spec->user, error))
		return false;
	if (kernel || user)
		spec->modes = g_strdup_printf("%d:%d", spec->kernel, spec->user);
	return !*field || refuse_part(*field, error);
}

static bool apply_modifiers(const char *letters, op_event_spec *spec, GError **error)
{
	g_autofree char *numbers = spec->modes;

	spec->modes = numbers ? g_strjoin(":", numbers, letters, NULL) : g_strdup(letters);
	if (strpbrk(letters, "uk")) {
		spec->kernel &= !!strchr(letters, 'k');
		spec->user &= !!strchr(letters, 'u');
	}
	for (const char *letter = letters; *letter; letter++)
		spec->precise += *letter == 'p';
	if (spec->precise > OP_MOST_PRECISE)
		return refuse_part(letters, error);
	if (strchr(letters, 'P'))
		spec->precise = OP_MOST_PRECISE;
	return true;
}

bool op_event_spec_parse(const char *text, bool has_count, op_event_spec *spec, GError **error)
{
	g_auto(GStrv) fields = parse_head(text, spec, error);
	g_autoptr(GString) letters = g_string_new(NULL);
	g_autoptr(GPtrArray) placed = g_ptr_array_new();

	if (!fields || !sort_fields(fields, letters, placed, error) ||
	    !parse_fields((char **)placed->pdata, has_count, spec, error) ||
	    (letters->len && !apply_modifiers(letters->str, spec, error)))
		return false;
	return spec->kernel || spec->user ||
	       op_fail(error, OP_ERROR_INVALID, "Event %s excludes both the kernel and user space",
		       text);
}

void op_event_spec_clear(op_event_spec *spec)
{
	g_free(spec->head);
	g_free(spec->name);
	g_strfreev(spec->terms);
	g_free(spec->word);
	g_free(spec->mask);
	g_free(spec->modes);
}

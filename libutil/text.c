#include "libutil/text.h"

#include <errno.h>
#include <fcntl.h>

#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/sort.h"

bool op_parse_u64(const char *text, unsigned base, uint64_t *value)
{
	char *end;

	if (!g_ascii_isxdigit(*text))
		return false;
	errno = 0;
	*value = g_ascii_strtoull(text, &end, base);
	return !errno && !*end;
}

bool op_parse_decimal_or_hex(const char *text, uint64_t *value)
{
	return op_parse_u64(text, g_ascii_strncasecmp(text, "0x", 2) ? 10 : 16, value);
}

GStrv op_split_list(const char *text)
{
	GPtrArray *items = g_ptr_array_new();
	g_autoptr(GString) item = g_string_new(NULL);

	for (const char *at = text ? text : "";; at++) {
		if (*at && *at != ',') {
			at += at[0] == '\\' && at[1] == ',';
			g_string_append_c(item, *at);
			continue;
		}
		if (*g_strstrip(item->str))
			g_ptr_array_add(items, g_strdup(item->str));
		g_string_truncate(item, 0);
		if (!*at)
			break;
	}
	g_ptr_array_add(items, NULL);
	return (GStrv)g_ptr_array_free(items, false);
}

const char *op_skip_byte_order_mark(const char *text)
{
	static const char mark[] = "\xef\xbb\xbf";

	return g_str_has_prefix(text, mark) ? text + strlen(mark) : text;
}

GStrv op_read_lines(const char *path, GError **error)
{
	g_autoptr(GString) text = op_read_file(AT_FDCWD, path, error);
	GPtrArray *lines;

	if (!text)
		return NULL;
	if (strlen(text->str) != text->len) {
		op_set_error(error, OP_ERROR_CORRUPT, "%s is not plain text; save it as UTF-8",
			     path);
		return NULL;
	}
	lines = g_ptr_array_new();
	for (const char *at = op_skip_byte_order_mark(text->str); *at;) {
		size_t length = strcspn(at, "\r\n");

		g_ptr_array_add(lines, g_strndup(at, length));
		at += length;
		at += *at == '\r';
		at += *at == '\n';
	}
	g_ptr_array_add(lines, NULL);
	return (GStrv)g_ptr_array_free(lines, false);
}

int op_choose(const char *word, const char *const *choices, const char *what, GError **error)
{
	g_autofree char *known = NULL;

	for (int i = 0; choices[i]; i++)
		if (!g_ascii_strcasecmp(word, choices[i]))
			return i;
	known = g_strjoinv(", ", (char **)choices);
	op_set_error(error, OP_ERROR_INVALID, "unknown %s \"%s\"; choose from %s", what, word,
		     known);
	return -1;
}

GArray *op_parse_ranges(const char *text, int limit)
{
	g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(int));
	g_auto(GStrv) ranges = op_split_list(text);

	for (char **range = ranges; *range; range++) {
		char *dash = strchr(*range, '-');
		uint64_t first, last;

		if (dash)
			*dash = '\0';
		if (!op_parse_u64(*range, 10, &first) ||
		    !op_parse_u64(dash ? dash + 1 : *range, 10, &last) || first > last ||
		    last >= (uint64_t)limit)
			return NULL;
		for (int number = (int)first; number <= (int)last; number++)
			g_array_append_val(numbers, number);
	}
	return g_steal_pointer(&numbers);
}

bool op_parse_bits(const char *text, int limit, uint64_t *bits)
{
	g_autoptr(GArray) numbers = op_parse_ranges(text, limit);

	*bits = 0;
	for (unsigned i = 0; numbers && i < numbers->len; i++)
		*bits |= UINT64_C(1) << g_array_index(numbers, int, i);
	return numbers;
}

bool op_has_number(const GArray *numbers, int number)
{
	for (unsigned i = 0; i < numbers->len; i++)
		if (g_array_index(numbers, int, i) == number)
			return true;
	return false;
}

static int by_value(const void *a, const void *b)
{
	return OP_COMPARE(*(const int *)a, *(const int *)b);
}

void op_sort_numbers(GArray *numbers)
{
	int *all = (int *)numbers->data;
	unsigned kept = 0;

	g_array_sort(numbers, by_value);
	for (unsigned i = 0; i < numbers->len; i++)
		if (!kept || all[i] != all[kept - 1])
			all[kept++] = all[i];
	g_array_set_size(numbers, kept);
}

const char *op_base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *op_getenv(const char *name)
{
	const char *value = g_getenv(name);

	return value && *value ? value : NULL;
}

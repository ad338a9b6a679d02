#include "libop/image/kallsyms.h"

#include <string.h>

#include "libutil/text.h"

op_kallsyms *op_kallsyms_open(const char *path)
{
	FILE *file = fopen(path, "re");
	op_kallsyms *list = file ? g_new(op_kallsyms, 1) : NULL;

	if (list) {
		list->file = file;
		setvbuf(file, list->buffer, _IOFBF, sizeof(list->buffer));
	}
	return list;
}

void op_kallsyms_free(op_kallsyms *list)
{
	fclose(list->file);
	g_free(list);
}

/* Ends the text from @start to @end before its trailing blanks, and returns that new end. */
static char *chomp(const char *start, char *end)
{
	while (end > start && g_ascii_isspace(end[-1]))
		end--;
	*end = '\0';
	return end;
}

/* strtoull() and strcspn() would be most of our time on 100,000 lines. */
static void split_line(op_kallsyms *list)
{
	char *at = list->line, *end, *owner;
	uint64_t address = 0;

	if (!g_ascii_isxdigit(*at))
		at = (char *)op_skip_byte_order_mark(at);
	end = chomp(at, at + strlen(at));
	for (; g_ascii_isxdigit(*at); at++)
		address = address << 4 | ((*at & 0xf) + 9 * (*at >> 6));
	list->address = address;
	list->type = at[at < end];
	list->name = at += MIN(end - at, (ptrdiff_t)strlen(" T "));
	owner = at < end && end[-1] == ']' ? strchr(at, '[') : NULL;
	list->owner = owner ? owner + 1 : "";
	if (owner) {
		owner[strcspn(owner, "]")] = '\0';
		chomp(at, owner);
	}
}

bool op_kallsyms_next(op_kallsyms *list)
{
	while (fgets_unlocked(list->line, sizeof(list->line), list->file)) {
		split_line(list);
		if (*list->name)
			return true;
	}
	return false;
}

uint64_t op_kallsyms_find_text(op_kallsyms *list, const char *first_symbol)
{
	while (op_kallsyms_next(list))
		if (first_symbol ? !strcmp(list->name, first_symbol) :
				   !strcmp(list->name, "_text") || !strcmp(list->name, "_stext"))
			return list->address;
	return 0;
}

uint64_t op_kernel_text_start(void)
{
	g_autoptr(op_kallsyms) list = op_kallsyms_open(OP_RUNNING_KALLSYMS);

	return list ? op_kallsyms_find_text(list, NULL) : 0;
}

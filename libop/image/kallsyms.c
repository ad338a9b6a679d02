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

static void split_line(op_kallsyms *list)
{
	char *at = list->line, *name_end, *owner;

	if (!g_ascii_isxdigit(*at))
		at = (char *)op_skip_byte_order_mark(at);
	/* strtoull() would be a third of our time on 100,000 lines. */
	for (list->address = 0; g_ascii_isxdigit(*at); at++)
		list->address = list->address << 4 | ((*at & 0xf) + 9 * (*at >> 6));
	list->type = at[*at != '\0'];
	list->name = at += strnlen(at, strlen(" T "));
	name_end = at + strcspn(at, " \t\r\n");
	owner = *name_end == '\n' ? NULL : strchr(name_end, '[');
	list->owner = owner ? owner + 1 : "";
	if (owner)
		owner[strcspn(owner, "]")] = '\0';
	*name_end = '\0';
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

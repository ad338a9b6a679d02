#include "libop/image/line_files.h"

#include <dwarf.h>

#include "libop/image/lines.h"

struct op_line_files {
	GArray *directories, *files; /* of struct op_line_file */
};

struct value {
	uint64_t number;
	const char *text;
	const uint8_t *md5;
};

static const char *string_at(op_dwarf *dwarf, enum op_dwarf_section which, uint64_t offset)
{
	struct op_cursor section = op_dwarf_section(dwarf, which);
	const char *text;

	op_cursor_seek(&section, offset);
	text = op_cursor_string(&section);
	return section.overrun ? NULL : text;
}

static struct value read_value(struct op_cursor *cur, uint64_t form, unsigned offset_size,
			       op_dwarf *dwarf)
{
	switch (form) {
	case DW_FORM_string:
		return (struct value){ .text = op_cursor_string(cur) };
	case DW_FORM_line_strp:
	case DW_FORM_strp:
		return (struct value){ .text = string_at(dwarf,
							 form == DW_FORM_strp ? OP_DEBUG_STR :
										OP_DEBUG_LINE_STR,
							 op_cursor_sized(cur, offset_size)) };
	case DW_FORM_udata:
		return (struct value){ .number = op_cursor_varint(cur) };
	case DW_FORM_data1:
		return (struct value){ .number = op_cursor_u8(cur) };
	case DW_FORM_data2:
		return (struct value){ .number = op_cursor_u16(cur) };
	case DW_FORM_data4:
		return (struct value){ .number = op_cursor_u32(cur) };
	case DW_FORM_data8:
		return (struct value){ .number = op_cursor_u64(cur) };
	case DW_FORM_data16:
		return (struct value){ .md5 = op_cursor_take(cur, OP_MD5_SIZE) };
	case DW_FORM_block:
		op_cursor_take(cur, op_cursor_varint(cur));
		return (struct value){ 0 };
	default:
		cur->overrun = true;
		return (struct value){ 0 };
	}
}

/* A compiler that has the sum of only some files gives the others zeros. */
static const uint8_t *if_known(const uint8_t *md5)
{
	static const uint8_t zeros[OP_MD5_SIZE];

	return md5 && memcmp(md5, zeros, OP_MD5_SIZE) != 0 ? md5 : NULL;
}

/* A list of DWARF 5, which begins with the meaning and form of each field. */
static void read_list(struct op_cursor *cur, unsigned offset_size, op_dwarf *dwarf, GArray *list)
{
	unsigned fields = op_cursor_u8(cur);
	const struct op_cursor first_format = *cur;

	for (unsigned i = 0; i < 2 * fields; i++)
		op_cursor_varint(cur);
	for (uint64_t left = op_cursor_varint(cur); left && fields && !cur->overrun; left--) {
		struct op_cursor format = first_format;
		struct op_line_file entry = { 0 };

		for (unsigned i = 0; i < fields; i++) {
			uint64_t meaning = op_cursor_varint(&format);
			struct value value =
				read_value(cur, op_cursor_varint(&format), offset_size, dwarf);

			if (meaning == DW_LNCT_path)
				entry.name = value.text;
			else if (meaning == DW_LNCT_directory_index)
				entry.directory = value.number;
			else if (meaning == DW_LNCT_MD5)
				entry.md5 = if_known(value.md5);
		}
		if (!cur->overrun)
			g_array_append_val(list, entry);
	}
}

/* Before DWARF 5 both lists count from 1, and end with an empty name. */
static void read_old_lists(struct op_cursor *cur, const char *unit_directory, op_line_files *files)
{
	struct op_line_file entry = { .name = unit_directory };

	do
		g_array_append_val(files->directories, entry);
	while (*(entry.name = op_cursor_string(cur)));
	g_array_set_size(files->files, 1);
	while (*(entry.name = op_cursor_string(cur))) {
		entry.directory = op_cursor_varint(cur);
		op_cursor_varint(cur); /* mtime */
		op_cursor_varint(cur); /* size */
		g_array_append_val(files->files, entry);
	}
}

static void clear_file(void *file)
{
	g_free(((struct op_line_file *)file)->path);
}

op_line_files *op_line_files_read(const struct op_line_header *header, op_dwarf *dwarf,
				  const char *unit_directory)
{
	op_line_files *files = g_new(op_line_files, 1);
	struct op_cursor cur = header->names;

	files->directories = g_array_new(false, true, sizeof(struct op_line_file));
	files->files = g_array_new(false, true, sizeof(struct op_line_file));
	g_array_set_clear_func(files->files, clear_file);
	if (header->version < 5) {
		read_old_lists(&cur, unit_directory, files);
	} else {
		read_list(&cur, header->offset_size, dwarf, files->directories);
		read_list(&cur, header->offset_size, dwarf, files->files);
	}
	return files;
}

void op_line_files_free(op_line_files *files)
{
	g_array_unref(files->directories);
	g_array_unref(files->files);
	g_free(files);
}

static struct op_line_file *entry_at(GArray *list, uint64_t index)
{
	struct op_line_file *entries = (struct op_line_file *)list->data;

	return index < list->len && entries[index].name ? &entries[index] : NULL;
}

static char *inside(const struct op_line_file *directory, const char *name)
{
	return directory && !g_path_is_absolute(name) ?
		       g_build_filename(directory->name, name, NULL) :
		       g_strdup(name);
}

const struct op_line_file *op_line_files_get(op_line_files *files, uint64_t index)
{
	struct op_line_file *file = entry_at(files->files, index);

	if (file && !file->path) {
		g_autofree char *path = inside(
			file->directory ? entry_at(files->directories, file->directory) : NULL,
			file->name);

		file->path = inside(entry_at(files->directories, 0), path);
	}
	return file;
}

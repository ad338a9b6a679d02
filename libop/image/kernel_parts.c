#include "libop/image/kernel_parts.h"

#include <fcntl.h>
#include <linux/bpf.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libop/image/kernel.h"
#include "libutil/file.h"
#include "libutil/sort.h"
#include "libutil/text.h"

/* Of generated code whose size cannot be had. */
#define GUESSED_SIZE 4096
#define MOST_BPF_FUNCTIONS 256

struct extent {
	uint64_t start, size;
};

struct op_kernel_part op_kernel_function(const char *name, uint64_t start, uint64_t size)
{
	op_symtab *symbols = op_symtab_new(NULL, 0);

	op_symtab_add(symbols, &(struct op_symbol){ name, 0, size }, true, 0);
	op_symtab_finish(symbols);
	return (struct op_kernel_part){ start, size, g_strdup(name),
					op_image_from_symbols(symbols, NULL) };
}

static void clear_part(void *data)
{
	struct op_kernel_part *part = data;

	g_clear_pointer(&part->image, op_image_free);
	g_free(part->name);
}

GArray *op_kernel_modules(const char *root)
{
	enum {
		NAME,
		SIZE,
		ADDRESS = 5,
		FIELDS
	};
	g_autofree char *path = g_build_filename(root, "proc/modules", NULL);
	g_auto(GStrv) lines = op_read_lines(path, NULL);
	GArray *parts = g_array_new(false, false, sizeof(struct op_kernel_part));

	g_array_set_clear_func(parts, clear_part);
	for (char **line = lines; line && *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", -1);
		struct op_kernel_part part = { 0 };

		if (g_strv_length(fields) < FIELDS || !op_parse_u64(fields[SIZE], 10, &part.size) ||
		    !op_parse_u64(fields[ADDRESS], 16, &part.start) || !part.start)
			continue;
		part.name = g_strdup(fields[NAME]);
		g_array_append_val(parts, part);
	}
	op_sort_by_key(parts->data, parts->len, sizeof(struct op_kernel_part));
	return parts;
}

static int bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	return (int)syscall(SYS_bpf, command, attr, sizeof(*attr));
}

static void add_bpf_program(GArray *extents, uint32_t id)
{
	uint64_t starts[MOST_BPF_FUNCTIONS] = { 0 };
	uint32_t sizes[MOST_BPF_FUNCTIONS] = { 0 };
	struct bpf_prog_info info = {
		.nr_jited_ksyms = MOST_BPF_FUNCTIONS,
		.nr_jited_func_lens = MOST_BPF_FUNCTIONS,
		.jited_ksyms = (uintptr_t)starts,
		.jited_func_lens = (uintptr_t)sizes,
	};
	union bpf_attr attr;
	op_autofd fd = -1;

	memset(&attr, 0, sizeof(attr));
	attr.prog_id = id;
	fd = bpf(BPF_PROG_GET_FD_BY_ID, &attr);
	attr.info.bpf_fd = fd;
	attr.info.info_len = sizeof(info);
	attr.info.info = (uintptr_t)&info;
	if (fd < 0 || bpf(BPF_OBJ_GET_INFO_BY_FD, &attr))
		return;
	for (unsigned i = 0; i < MOST_BPF_FUNCTIONS && starts[i]; i++)
		g_array_append_vals(extents, &(struct extent){ starts[i], sizes[i] }, 1);
}

/* The list of symbols has no sizes, and filters that have no names lie between the programs. */
static GArray *list_bpf_functions(void)
{
	GArray *extents = g_array_new(false, false, sizeof(struct extent));
	union bpf_attr attr;

	for (memset(&attr, 0, sizeof(attr)); !bpf(BPF_PROG_GET_NEXT_ID, &attr);
	     attr.start_id = attr.next_id)
		add_bpf_program(extents, attr.next_id);
	op_sort_by_key(extents->data, extents->len, sizeof(struct extent));
	return extents;
}

static uint64_t generated_size(const GArray *extents, uint64_t start)
{
	const struct extent *all = (const struct extent *)extents->data;
	size_t count = op_count_up_to(all, extents->len, sizeof(*all), start);

	return count && all[count - 1].start == start ? all[count - 1].size : GUESSED_SIZE;
}

struct reader {
	GArray *parts; /* the modules come first */
	unsigned module_count;
	op_symtab **symbols; /* of each module */
	GArray *bpf_functions;
};

static void take_line(struct reader *reader, const op_kallsyms *line)
{
	const struct op_kernel_part *modules = (const struct op_kernel_part *)reader->parts->data;
	struct op_symbol symbol = { .name = line->name, .address = line->address };
	const char *owner = line->owner;
	size_t count;

	if (!*owner || !symbol.address || !strchr("tTwW", line->type))
		return;
	if (!strcmp(owner, "bpf") || g_str_has_prefix(owner, "__builtin__")) {
		struct op_kernel_part part =
			op_kernel_function(symbol.name, symbol.address,
					   generated_size(reader->bpf_functions, symbol.address));

		g_array_append_val(reader->parts, part);
		return;
	}
	count = op_count_up_to(modules, reader->module_count, sizeof(*modules), symbol.address);
	if (!count-- || strcmp(modules[count].name, owner) != 0 ||
	    symbol.address - modules[count].start >= modules[count].size)
		return;
	symbol.address -= modules[count].start;
	symbol.size = modules[count].size - symbol.address;
	op_symtab_add(reader->symbols[count], &symbol, false, g_ascii_isupper(line->type));
}

static void read_symbols(struct reader *reader, const char *path)
{
	g_autoptr(op_kallsyms) list = op_kallsyms_open(path);

	while (list && op_kallsyms_next(list))
		take_line(reader, list);
}

op_image *op_module_image(const char *kallsyms, const char *name, uint64_t start, uint64_t size)
{
	g_autoptr(GArray) parts = g_array_new(false, false, sizeof(struct op_kernel_part));
	g_autoptr(GArray) no_extents = g_array_new(false, false, sizeof(struct extent));
	g_autoptr(op_symtab) symbols = op_symtab_new(NULL, 0);
	struct op_kernel_part module = { start, size, g_strdup(name), NULL };
	struct op_symbol first;

	g_array_set_clear_func(parts, clear_part);
	g_array_append_val(parts, module);
	read_symbols(&(struct reader){ parts, 1, &symbols, no_extents }, kallsyms);
	op_symtab_finish(symbols);
	return op_symtab_find(symbols, 0, &first) ?
		       op_image_from_symbols(g_steal_pointer(&symbols), NULL) :
		       NULL;
}

static op_image *module_image(const char *root, const char *name, op_symtab *symbols)
{
	g_autofree char *path =
		g_build_filename(root, "sys/module", name, "notes/.note.gnu.build-id", NULL);
	struct op_build_id id = op_build_id_in_notes(path);

	op_symtab_finish(symbols);
	return op_image_from_symbols(symbols, &id);
}

GArray *op_kernel_parts(const char *root)
{
	GArray *parts = op_kernel_modules(root);
	g_autofree char *kallsyms = g_build_filename(root, "proc/kallsyms", NULL);
	g_autofree op_symtab **symbols = g_new(op_symtab *, parts->len);
	g_autoptr(GArray) bpf_functions = list_bpf_functions();
	struct reader reader = { parts, parts->len, symbols, bpf_functions };
	struct op_kernel_part *all;

	for (unsigned i = 0; i < reader.module_count; i++)
		symbols[i] = op_symtab_new(NULL, 0);
	read_symbols(&reader, kallsyms);
	all = (struct op_kernel_part *)parts->data;
	for (unsigned i = 0; i < reader.module_count; i++)
		all[i].image = module_image(root, all[i].name, symbols[i]);
	op_sort_by_key(all, parts->len, sizeof(*all));
	/* Since Linux 6.4, a module's size includes data that lies elsewhere. */
	for (unsigned i = 1; i < parts->len; i++)
		all[i - 1].size = MIN(all[i - 1].size, all[i].start - all[i - 1].start);
	return parts;
}

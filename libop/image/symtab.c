#include "libop/image/symtab.h"

#include "libutil/cursor.h"
#include "libutil/encode.h"
#include "libutil/file.h"
#include "libutil/sort.h"

struct entry {
	uint64_t address;
	uint32_t size, name;
	uint32_t outer; /* index + 1 of the symbol that this one lies in, or 0 */
	uint32_t rank : 31, sized : 1;
};

struct op_symtab {
	const struct entry *entries;
	size_t count;
	const char *strings;
	size_t strings_size;
	GString *own_entries; /* as bytes, which are appended without a call */
	GString *own_strings;
	GBytes *saved;
};

op_symtab *op_symtab_new(const char *strings, size_t size)
{
	op_symtab *table = g_new0(op_symtab, 1);

	table->strings = strings;
	table->strings_size = size;
	table->own_entries = g_string_new(NULL);
	table->own_strings = strings ? NULL : g_string_new(NULL);
	return table;
}

void op_symtab_free(op_symtab *table)
{
	if (table->own_entries)
		g_string_free(table->own_entries, true);
	g_clear_pointer(&table->saved, g_bytes_unref);
	if (table->own_strings)
		g_string_free(table->own_strings, true);
	g_free(table);
}

void op_symtab_add(op_symtab *table, const struct op_symbol *symbol, bool sized, uint32_t rank)
{
	struct entry entry = {
		.address = symbol->address,
		.size = MIN(symbol->size, UINT32_MAX),
		.name = table->own_strings ? table->own_strings->len :
					     (size_t)(symbol->name - table->strings),
		.rank = rank,
		.sized = sized,
	};

	if (table->own_strings)
		op_put_string(table->own_strings, symbol->name);
	op_put_bytes(table->own_entries, &entry, sizeof(entry));
}

static size_t merge_aliases(struct entry *entries, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct entry alias = entries[i], *last;

		if (!kept || entries[kept - 1].address != alias.address) {
			entries[kept++] = alias;
			continue;
		}
		last = &entries[kept - 1];
		if (alias.rank > last->rank) {
			last->name = alias.name;
			last->rank = alias.rank;
		}
		if (alias.sized && (!last->sized || alias.size > last->size)) {
			last->size = alias.size;
			last->sized = true;
		}
	}
	return kept;
}

static bool covers(const struct entry *entry, uint64_t address)
{
	return address - entry->address < entry->size;
}

/* Index + 1 of the innermost of the first @count entries that covers @address, or 0. */
static size_t innermost(const struct entry *entries, size_t count, uint64_t address)
{
	while (count && !covers(&entries[count - 1], address))
		count = MIN(entries[count - 1].outer, count - 1);
	return count;
}

void op_symtab_finish(op_symtab *table)
{
	struct entry *entries = (struct entry *)table->own_entries->str;
	size_t added = table->own_entries->len / sizeof(*entries);

	op_sort_by_key(entries, added, sizeof(*entries));
	table->count = merge_aliases(entries, added);
	for (size_t i = 0; i < table->count; i++) {
		struct entry *entry = &entries[i];

		entry->outer = innermost(entries, i, entry->address);
		if (entry->sized)
			continue;
		if (i + 1 < table->count)
			entry->size = MIN(entry->size, entry[1].address - entry->address);
		if (entry->outer) {
			const struct entry *outer = &entries[entry->outer - 1];

			entry->size =
				MIN(entry->size, outer->address + outer->size - entry->address);
		}
	}
	table->entries = entries;
	if (table->own_strings) {
		table->strings = table->own_strings->str;
		table->strings_size = table->own_strings->len + 1;
	}
}

bool op_symtab_find(const op_symtab *table, uint64_t address, struct op_symbol *symbol)
{
	size_t before = op_count_up_to(table->entries, table->count, sizeof(struct entry), address);
	size_t found = innermost(table->entries, before, address);
	const struct entry *entry = found ? &table->entries[found - 1] : NULL;

	if (!entry || entry->name >= table->strings_size)
		return false;
	*symbol = (struct op_symbol){ table->strings + entry->name, entry->address, entry->size };
	return true;
}

uint64_t op_symtab_stated_size(const op_symtab *table, uint64_t address)
{
	size_t before = op_count_up_to(table->entries, table->count, sizeof(struct entry), address);
	const struct entry *entry = before ? &table->entries[before - 1] : NULL;

	return entry && entry->address == address && entry->sized ? entry->size : 0;
}

uint64_t op_symtab_end(const op_symtab *table)
{
	const struct entry *last = table->count ? &table->entries[table->count - 1] : NULL;

	return last ? last->address + last->size : 0;
}

bool op_symtab_save(const op_symtab *table, int dir, const char *name)
{
	uint64_t sizes[] = { table->count, table->strings_size };
	const struct iovec parts[] = {
		{ sizes, sizeof(sizes) },
		{ (void *)table->entries, table->count * sizeof(struct entry) },
		{ (void *)table->strings, table->strings_size },
	};

	return op_replace_file_with_parts(dir, name, parts, G_N_ELEMENTS(parts), S_IRUSR | S_IWUSR,
					  NULL);
}

op_symtab *op_symtab_load(GBytes *bytes)
{
	struct op_cursor cur =
		op_cursor_over(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), false);
	op_symtab table = { 0 };

	table.count = op_cursor_u64(&cur);
	table.strings_size = op_cursor_u64(&cur);
	table.entries = (const void *)op_cursor_slice(&cur, table.count, sizeof(struct entry)).data;
	table.strings = op_cursor_take(&cur, table.strings_size);
	if (cur.overrun || op_cursor_left(&cur) || !table.strings_size ||
	    table.strings[table.strings_size - 1])
		return NULL;
	table.saved = g_bytes_ref(bytes);
	return g_memdup2(&table, sizeof(table));
}

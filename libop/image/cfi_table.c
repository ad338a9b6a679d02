#include "libop/image/cfi_table.h"

#include <dwarf.h>

#include "libop/image/debug_section.h"

#define FORMAT_BITS 0x0f
#define BASE_BITS 0x70
/* Of the rows in .eh_frame_hdr.  No linker writes another. */
#define INDEX_ENCODING (DW_EH_PE_datarel | DW_EH_PE_sdata4)
#define INDEX_ROW_SIZE 8

/* Bytes of the file, and the address where they are loaded. */
struct region {
	struct op_cursor bytes;
	uint64_t address;
};

struct entry_span {
	struct op_span span;
	uint64_t offset;
};

struct op_cfi_table {
	struct region entries;
	bool is_debug_frame;
	uint8_t word_size;
	struct region index; /* the linker's sorted rows, and the address that they count from */
	GArray *spans;	     /* of struct entry_span, where there is no such index */
};

static uint64_t read_number(struct op_cursor *cur, uint8_t encoding, uint8_t word_size)
{
	switch (encoding & FORMAT_BITS) {
	case DW_EH_PE_absptr:
		return op_cursor_sized(cur, word_size);
	case DW_EH_PE_uleb128:
		return op_cursor_varint(cur);
	case DW_EH_PE_sleb128:
		return op_cursor_signed_varint(cur);
	case DW_EH_PE_udata2:
		return op_cursor_u16(cur);
	case DW_EH_PE_sdata2:
		return (int16_t)op_cursor_u16(cur);
	case DW_EH_PE_udata4:
		return op_cursor_u32(cur);
	case DW_EH_PE_sdata4:
		return (int32_t)op_cursor_u32(cur);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return op_cursor_u64(cur);
	default:
		cur->overrun = true;
		return 0;
	}
}

/* @cur is over a part of @region. */
static uint64_t read_address(const op_cfi_table *table, const struct region *region,
			     struct op_cursor *cur, uint8_t encoding)
{
	uint64_t here =
		region->address + (uintptr_t)cur->data + cur->pos - (uintptr_t)region->bytes.data;
	uint64_t address = read_number(cur, encoding, table->word_size);

	if ((encoding & BASE_BITS) == DW_EH_PE_pcrel)
		address += here;
	else if (encoding & ~FORMAT_BITS)
		cur->overrun = true;
	return table->word_size == sizeof(uint32_t) ? (uint32_t)address : address;
}

uint64_t op_cfi_entry_read_address(const struct op_cfi_entry *entry, struct op_cursor *program)
{
	return read_address(entry->table, &entry->table->entries, program, entry->address_encoding);
}

/* Steps @entries over one.  Sets *@cie to where its CIE is, or to UINT64_MAX if it is one. */
static struct op_cursor next_entry(const op_cfi_table *table, struct op_cursor *entries,
				   uint64_t *cie)
{
	uint64_t length = op_cursor_u32(entries), id, id_offset;
	bool is_long = length == UINT32_MAX;
	struct op_cursor body;

	if (is_long)
		length = op_cursor_u64(entries);
	id_offset = entries->pos;
	body = op_cursor_slice(entries, length, 1);
	id = op_cursor_sized(&body, is_long ? 8 : 4);
	if (table->is_debug_frame)
		*cie = !is_long && id == UINT32_MAX ? UINT64_MAX : id;
	else
		*cie = id ? id_offset - id : UINT64_MAX;
	return body;
}

/* Each letter after a CIE's "z" stands for something in the data that @cie is at. */
static bool read_augmentation(const char *letters, struct op_cursor *cie,
			      struct op_cfi_entry *entry)
{
	struct op_cursor data;

	if (*letters != 'z') {
		/* This is how the GNU assembler marks a signal frame in .debug_frame. */
		entry->is_signal = !strcmp(letters, "S");
		return !*letters || entry->is_signal;
	}
	data = op_cursor_slice(cie, op_cursor_varint(cie), 1);
	while (*++letters && !data.overrun) {
		if (*letters == 'R')
			entry->address_encoding = op_cursor_u8(&data);
		else if (*letters == 'P')
			read_number(&data, op_cursor_u8(&data), entry->table->word_size);
		else if (*letters == 'L')
			op_cursor_u8(&data);
		else if (*letters == 'S')
			entry->is_signal = true;
		else
			break;
	}
	return !data.overrun;
}

/* Returns its augmentation string, or NULL. */
static const char *read_cie(const op_cfi_table *table, uint64_t offset, struct op_cfi_entry *entry)
{
	struct op_cursor entries = table->entries.bytes, cur;
	const char *augmentation;
	uint8_t version;

	op_cursor_seek(&entries, offset);
	cur = next_entry(table, &entries, &offset);
	version = op_cursor_u8(&cur);
	augmentation = op_cursor_string(&cur);
	if (version >= 4)
		op_cursor_u16(&cur); /* the sizes of addresses and segment selectors */
	*entry = (struct op_cfi_entry){ .table = table, .code_step = op_cursor_varint(&cur) };
	entry->data_step = op_cursor_signed_varint(&cur);
	entry->return_register = version == 1 ? op_cursor_u8(&cur) : op_cursor_varint(&cur);
	if (!read_augmentation(augmentation, &cur, entry))
		return NULL;
	entry->common_program = cur;
	return offset == UINT64_MAX && !cur.overrun ? augmentation : NULL;
}

/* Steps @entries over one.  False unless that is a sound FDE. */
static bool read_entry(const op_cfi_table *table, struct op_cursor *entries,
		       struct op_cfi_entry *entry)
{
	uint64_t cie;
	struct op_cursor cur = next_entry(table, entries, &cie);
	const char *augmentation = read_cie(table, cie, entry);

	if (!augmentation)
		return false;
	entry->span.start = op_cfi_entry_read_address(entry, &cur);
	entry->span.end =
		entry->span.start + read_number(&cur, entry->address_encoding, table->word_size);
	if (*augmentation == 'z')
		op_cursor_take(&cur, op_cursor_varint(&cur));
	entry->program = cur;
	return !cur.overrun;
}

static void list_entries(op_cfi_table *table)
{
	table->spans = g_array_new(false, false, sizeof(struct entry_span));
	for (struct op_cursor entries = table->entries.bytes; op_cursor_left(&entries);) {
		struct entry_span row = { .offset = entries.pos };
		struct op_cfi_entry entry;

		/* The entries of code that the linker discarded start at 0. */
		if (read_entry(table, &entries, &entry) && entry.span.start) {
			row.span = entry.span;
			g_array_append_val(table->spans, row);
		}
	}
	op_spans_sort(table->spans);
}

/* A row of the index has two columns: the start of some code, and the address of its entry. */
static uint64_t index_cell(const op_cfi_table *table, size_t row, unsigned column)
{
	struct op_cursor cur = table->index.bytes;

	op_cursor_seek(&cur, row * INDEX_ROW_SIZE + column * sizeof(uint32_t));
	return table->index.address + (int32_t)op_cursor_u32(&cur);
}

/* The offset of the only entry that may cover @address; UINT64_MAX if there is none. */
static uint64_t find_offset(op_cfi_table *table, uint64_t address)
{
	size_t low = 0, high = table->index.bytes.size / INDEX_ROW_SIZE;
	const struct entry_span *row;

	if (!high) {
		if (!table->spans)
			list_entries(table);
		row = op_spans_find(table->spans, address);
		return row ? row->offset : UINT64_MAX;
	}
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (index_cell(table, middle, 0) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? index_cell(table, low - 1, 1) - table->entries.address : UINT64_MAX;
}

bool op_cfi_table_find(op_cfi_table *table, uint64_t address, struct op_cfi_entry *entry)
{
	struct op_cursor entries = table->entries.bytes;

	op_cursor_seek(&entries, find_offset(table, address));
	return read_entry(table, &entries, entry) && entry->span.start <= address &&
	       address < entry->span.end;
}

static op_cfi_table *new_table(const op_elf_file *file)
{
	op_cfi_table *table = g_new0(op_cfi_table, 1);

	table->word_size = gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT);
	return table;
}

static op_cfi_table *if_not_empty(op_cfi_table *table)
{
	if (!table->entries.bytes.size)
		g_clear_pointer(&table, op_cfi_table_free);
	return table;
}

/* From @address, or from its start, to the end of the first segment of @type that has it. */
static struct region read_segment(const op_elf_file *file, uint32_t type, const uint64_t *address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
		uint64_t skipped = address ? *address - segment.p_vaddr : 0;
		const Elf_Data *data;

		if (segment.p_type != type || skipped >= segment.p_filesz)
			continue;
		data = elf_getdata_rawchunk(file->elf, (int64_t)(segment.p_offset + skipped),
					    segment.p_filesz - skipped, ELF_T_BYTE);
		return (struct region){ op_elf_bytes(file, data), segment.p_vaddr + skipped };
	}
	return (struct region){ 0 };
}

/* Reads .eh_frame_hdr, and returns the address of the entries; 0 if there is no index. */
static uint64_t read_index(op_cfi_table *table, const op_elf_file *file)
{
	const struct region header = read_segment(file, PT_GNU_EH_FRAME, NULL);
	struct op_cursor cur = header.bytes, rows;
	uint8_t version = op_cursor_u8(&cur), address_encoding = op_cursor_u8(&cur);
	uint8_t count_encoding = op_cursor_u8(&cur), row_encoding = op_cursor_u8(&cur);
	uint64_t entries = read_address(table, &header, &cur, address_encoding);

	rows = op_cursor_slice(&cur, read_number(&cur, count_encoding, table->word_size),
			       INDEX_ROW_SIZE);
	if (cur.overrun || version != 1 || row_encoding != INDEX_ENCODING)
		return 0;
	table->index = (struct region){ rows, header.address };
	return entries;
}

op_cfi_table *op_cfi_table_eh_frame(const op_elf_file *file)
{
	op_cfi_table *table = new_table(file);
	uint64_t address = read_index(table, file);
	GElf_Shdr header;
	Elf_Scn *section = op_elf_find_section(file, ".eh_frame", &header);

	if (section)
		table->entries = (struct region){ op_elf_bytes(file, elf_rawdata(section, NULL)),
						  header.sh_addr };
	else if (address)
		table->entries = read_segment(file, PT_LOAD, &address);
	return if_not_empty(table);
}

op_cfi_table *op_cfi_table_debug_frame(const op_elf_file *file)
{
	op_cfi_table *table = new_table(file);

	table->is_debug_frame = true;
	table->entries.bytes = op_debug_section(file, ".debug_frame");
	return if_not_empty(table);
}

void op_cfi_table_free(op_cfi_table *table)
{
	g_clear_pointer(&table->spans, g_array_unref);
	g_free(table);
}

#include "libop/image/kernel_parts.h"

#include "libop/image/kernel.h"
#include "testsuite/unit/unit.h"

static const char *name_at(const struct op_kernel_part *part, uint64_t address)
{
	struct op_symbol symbol = { 0 };

	if (address - part->start < part->size)
		op_image_find_symbol(part->image, address - part->start, &symbol);
	return symbol.name;
}

UNIT_TEST(kernel_parts, modules_and_generated_code)
{
	const char *root = unit_directory();
	const uint32_t note[] = { 4, 4, NT_GNU_BUILD_ID, GUINT32_TO_LE(0x554e47), 0xabababab };
	g_autoptr(GArray) list = NULL;
	const struct op_kernel_part *parts;

	unit_write(root, "proc/modules",
		   "xfs 8192 1 - Live 0xffffffffc0002000 (E)\n"
		   "dm_mod 65536 2 xfs, Live 0xffffffffc0000000\n",
		   -1);
	unit_write(root, "proc/kallsyms",
		   "ffffffff81000000 T _text\n"
		   "ffffffffc0000100 t map_bio\t[dm_mod]\n"
		   "ffffffffc0000010 T dm_get\t[dm_mod]\n"
		   "ffffffffc0000080 d table\t[dm_mod]\n"
		   "ffffffffc0002000 t local_alias\t[xfs]\n"
		   "ffffffffc0002000 T xfs_read\t[xfs]\n"
		   "ffffffffc0002800 t stale\t[gone]\n"
		   "ffffffffc0100040 t bpf_prog_2_b\t[bpf]\n"
		   "ffffffffc0100000 t bpf_prog_1_a\t[bpf]\n",
		   -1);
	unit_write(root, "sys/module/xfs/notes/.note.gnu.build-id", note, sizeof(note));
	list = op_kernel_parts(root);
	parts = (const struct op_kernel_part *)list->data;

	g_assert_cmpuint(list->len, ==, 4);
	g_assert_cmpstr(parts[0].name, ==, "dm_mod");
	g_assert_null(name_at(&parts[0], 0xffffffffc000000f));
	g_assert_cmpstr(name_at(&parts[0], 0xffffffffc00000ff), ==, "dm_get");
	g_assert_cmpstr(name_at(&parts[0], 0xffffffffc0001fff), ==, "map_bio");
	g_assert_null(name_at(&parts[0], 0xffffffffc0002000));
	g_assert_cmpstr(name_at(&parts[1], 0xffffffffc0002900), ==, "xfs_read");
	g_assert_cmpuint(op_image_identity(parts[1].image)->build_id.bytes[3], ==, 0xab);
	g_assert_cmpstr(name_at(&parts[2], 0xffffffffc010003f), ==, "bpf_prog_1_a");
	g_assert_cmpuint(parts[2].size, ==, 0x40);
}

UNIT_TEST(kernel_parts, hidden_addresses)
{
	const char *root = unit_directory();
	g_autoptr(GArray) list = NULL;

	unit_write(root, "proc/modules", "xfs 8192 1 - Live 0x0000000000000000\n", -1);
	unit_write(root, "proc/kallsyms",
		   "0000000000000000 T xfs_read\t[xfs]\n0000000000000000 t bpf_prog_1\t[bpf]\n",
		   -1);
	list = op_kernel_parts(root);
	g_assert_cmpuint(list->len, ==, 0);
}

UNIT_TEST(kernel_parts, a_copy_that_went_through_an_editor)
{
	const char *root = unit_directory();
	g_autofree char *path = g_build_filename(root, "kallsyms", NULL);
	g_autoptr(op_image) kernel = NULL;
	g_autoptr(op_image) module = NULL;
	struct op_symbol symbol;

	unit_write(root, "kallsyms",
		   "\xef\xbb\xbf"
		   "ffffffff81000000 T _text \r\n"
		   "\r\n"
		   "ffffffff81000100 T schedule  \r\n"
		   "ffffffff81000200 T _etext \r\n"
		   "ffffffffc0000000 T dm_get    [dm_mod] \r\n",
		   -1);
	kernel = op_kallsyms_image(path, NULL, NULL);
	module = op_module_image(path, "dm_mod", 0xffffffffc0000000, 0x1000);
	g_assert_true(op_image_find_symbol(kernel, 0x1ff, &symbol));
	g_assert_cmpstr(symbol.name, ==, "schedule");
	g_assert_true(op_image_find_symbol(module, 0x10, &symbol));
	g_assert_cmpstr(symbol.name, ==, "dm_get");
}

#include "pe_profiling/intake/given_vdso.h"

#include <inttypes.h>

#include "libutil/error.h"

#define NOT_RECORDED "%s is not the vdso that was recorded: "
#define REMEDY ". Copy it from a process on the recorded kernel, or leave out --vdso."

/* What perf calls each in its list of build ids. */
static const char *const vdso_names[OP_ABIS] = {
	[OP_ABI_64] = "[vdso]",
	[OP_ABI_32] = "[vdso32]",
	[OP_ABI_32_ON_64] = "[vdsox32]",
};

static const struct family {
	const char *names; /* a pattern for what uname calls it */
	unsigned machines[2];
	uint64_t page_size; /* where the mapping is always the file in whole pages; else 0 */
} families[] = {
	{ "^(x86_64|i.86)", { EM_X86_64, EM_386 }, 4096 },
	{ "^(aarch64|arm)", { EM_AARCH64, EM_ARM }, 0 },
	{ "^ppc", { EM_PPC64, EM_PPC }, 0 },
	{ "^s390", { EM_S390, EM_S390 }, 0 },
	{ "^riscv", { EM_RISCV, EM_RISCV }, 0 },
};

static const struct family *family_of(const op_elf_file *file)
{
	GElf_Ehdr header;

	for (size_t i = 0; i < G_N_ELEMENTS(families) && gelf_getehdr(file->elf, &header); i++)
		if (header.e_machine == families[i].machines[0] ||
		    header.e_machine == families[i].machines[1])
			return &families[i];
	return NULL;
}

/* A low address does not tell which ABI it is of. */
void op_vdso_list_mapped(op_recording *recording, const struct op_mmap *mmap)
{
	if (mmap->build_id.size && mmap->start > UINT32_MAX && !strcmp(mmap->path, "[vdso]"))
		g_hash_table_insert(recording->build_ids, g_strdup(vdso_names[OP_ABI_64]),
				    g_memdup2(&mmap->build_id, sizeof(mmap->build_id)));
}

bool op_vdso_is_listed(const op_recording *recording, const op_image *vdso)
{
	for (int abi = 0; abi < OP_ABIS; abi++) {
		const struct op_build_id *id =
			g_hash_table_lookup(recording->build_ids, vdso_names[abi]);

		if (id && op_build_id_equal(id, &op_image_identity(vdso)->build_id))
			return true;
	}
	return false;
}

/* The table of sections is the last thing in a vdso, so a copy that has it is whole. */
static bool check_whole(const op_elf_file *file, GError **error)
{
	GElf_Shdr header;
	Elf_Data *entries = elf_getdata(op_elf_find_section(file, ".dynamic", &header), NULL);
	const char *name = NULL;
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(entries, i, &entry); i++)
		if (entry.d_tag == DT_SONAME)
			name = elf_strptr(file->elf, header.sh_link, entry.d_un.d_val);
	return (name && g_str_has_prefix(name, "linux-")) ||
	       op_fail(error, OP_ERROR_INVALID,
		       "%s %s. --vdso takes a copy of all of a process's [vdso] mapping.",
		       file->path, elf_nextscn(file->elf, NULL) ? "is not a vdso" : "is cut short");
}

static bool check_build_id(const op_image *vdso, const op_recording *recording,
			   const op_image *known, GError **error)
{
	const op_elf_file *file = op_image_file(vdso);
	enum op_abi abi = op_elf_abi(file);
	bool differs = g_hash_table_contains(recording->build_ids, vdso_names[abi]);

	if (known && op_elf_abi(op_image_file(known)) == abi)
		differs |= !op_build_id_equal(&op_image_identity(known)->build_id,
					      &file->identity.build_id);
	return !differs || op_vdso_is_listed(recording, vdso) ||
	       op_fail(error, OP_ERROR_INVALID, NOT_RECORDED "its build id differs" REMEDY,
		       file->path);
}

static bool check_architecture(const op_elf_file *file, const char *recorded, GError **error)
{
	for (size_t i = 0; recorded && i < G_N_ELEMENTS(families); i++)
		if (g_regex_match_simple(families[i].names, recorded, G_REGEX_RAW, 0) &&
		    family_of(file) != &families[i])
			return op_fail(error, OP_ERROR_INVALID,
				       NOT_RECORDED "it is for another architecture" REMEDY,
				       file->path);
	return true;
}

/* The LINUX_VERSION_CODE in the notes of @file; 0 if there is none. */
static uint32_t version_code(const op_elf_file *file)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(op_elf_find_section(file, ".note", &header), NULL);
	struct op_cursor notes = op_elf_bytes(file, data);
	size_t name, value;
	GElf_Nhdr note;

	for (size_t at = 0; (at = gelf_getnote(data, at, &note, &name, &value));) {
		op_cursor_seek(&notes, name);
		if (!note.n_type && note.n_descsz == sizeof(uint32_t) &&
		    !strcmp(op_cursor_string(&notes), "Linux")) {
			op_cursor_seek(&notes, value);
			return op_cursor_u32(&notes);
		}
	}
	return 0;
}

/*
 * Only two numbers count, for distributions keep the third out of their releases.  Any kernel poses
 * as 2.6 under `setarch --uname-2.6`.
 */
static bool check_release(const op_elf_file *file, const char *release, GError **error)
{
	uint32_t code = version_code(file);
	g_autofree char *own = g_strdup_printf("%u.%u", code >> 16, code >> 8 & 0xff);

	return !code || !release || !g_ascii_isdigit(*release) ||
	       g_str_has_prefix(release, "2.6.") ||
	       (g_str_has_prefix(release, own) && !g_ascii_isdigit(release[strlen(own)])) ||
	       op_fail(error, OP_ERROR_INVALID,
		       NOT_RECORDED "it is of Linux %s, and the recording of %.*s" REMEDY,
		       file->path, own, (int)strspn(release, G_CSET_DIGITS "."), release);
}

bool op_vdso_check(const op_image *vdso, const op_recording *recording, const op_image *known,
		   GError **error)
{
	const op_elf_file *file = op_image_file(vdso);

	return check_whole(file, error) && check_build_id(vdso, recording, known, error) &&
	       (op_vdso_is_listed(recording, vdso) ||
		(check_architecture(file, recording->architecture, error) &&
		 check_release(file, recording->info.kernel_release, error)));
}

/* The file may also have debug information, which is not mapped. */
static bool fills(const op_elf_file *file, uint64_t mapped_size)
{
	const struct family *family = family_of(file);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_offset + segment.p_filesz > mapped_size)
			return false;
	return !family || !family->page_size ||
	       mapped_size < file->identity.size + family->page_size;
}

/* A thread that is in a system call is at the address after it, which can be past the last code. */
static bool can_be_at(const op_elf_file *file, uint64_t address)
{
	GElf_Shdr header;

	return op_elf_code_section(file, address, &header) ||
	       op_elf_code_section(file, address - 1, &header);
}

bool op_vdso_check_site(const op_image *vdso, const op_recording *recording,
			const struct op_session_image *mapped, const struct op_site *site,
			GError **error)
{
	const op_elf_file *file = op_image_file(vdso);
	uint64_t size = mapped->end - mapped->start + 1;

	/* A pipe can bring its build ids late. */
	if (!check_build_id(vdso, recording, NULL, error))
		return false;
	if (!fills(file, size))
		return op_fail(error, OP_ERROR_INVALID,
			       NOT_RECORDED "it does not fit the mapping of %" PRIu64
					    " bytes" REMEDY,
			       file->path, size);
	/* What is taken for a return address can be anything. */
	return site->is_return || can_be_at(file, op_image_address(vdso, site->key)) ||
	       op_fail(error, OP_ERROR_INVALID,
		       NOT_RECORDED "it has no code at 0x%" PRIx64 ", where a sample fell" REMEDY,
		       file->path, site->key);
}

#include "testsuite/fuzz/fuzz.h"

#include <fcntl.h>

#include "libutil/file.h"
#include "reporting/formats/formats.h"

static const struct {
	const char *name;
	fuzz_target *run;
} targets[] = {
	{ "recording", fuzz_recording }, { "journal", fuzz_journal }, { "samples", fuzz_samples },
	{ "events", fuzz_events },	 { "jit", fuzz_jit },	      { "unwinder", fuzz_unwinder },
	{ "lines", fuzz_lines },	 { "trace", fuzz_trace },     { "script", fuzz_script },
	{ "generated", fuzz_generated }, { "kernel", fuzz_kernel },   { "vendor", fuzz_vendor },
	{ "text", fuzz_text },
};

static fuzz_target *target;

void fuzz_write(const char *path, struct op_cursor input)
{
	g_autofree char *parent = g_path_get_dirname(path);
	op_autofd fd = -1;

	g_mkdir_with_parents(parent, 0755);
	fd = op_create_file(AT_FDCWD, path, 0644, NULL);
	g_assert_true(op_write_fully(fd, fuzz_rest(input), op_cursor_left(&input), path, NULL));
}

void fuzz_write_text(const char *path, struct op_cursor *input)
{
	const char *text = op_cursor_string(input);

	fuzz_write(path, op_cursor_over(text, strlen(text), false));
}

op_image *fuzz_image(struct op_cursor input)
{
	size_t size = op_cursor_left(&input);

	return op_image_new(op_elf_file_from_memory(g_memdup2(fuzz_rest(input), size), size, "elf"),
			    OP_KEYS_FILE_OFFSET, FUZZ_ROOT);
}

void fuzz_report(uint8_t choice)
{
	static const char *const views[] = {
		"--merge=all",
		"--long-filenames",
		"-lg --merge=all",
		"-dg --merge=tid,cpu",
		"-c --merge=all",
		"--threads",
		"--inclusive --inline",
		"-l -D smart -t 5",
		"-X -d",
		"-X -c",
		"--diff=oprofile_data",
		"--spread",
		"-l -m lib",
		"-l { } { cpu:0,all }",
	};
	g_autofree char *names = op_format_names(), *line = NULL;
	g_auto(GStrv) formats = g_strsplit(names, ", ", 0), words = NULL;
	unsigned count = g_strv_length(formats), index = choice % (count + G_N_ELEMENTS(views));

	line = g_strconcat("opreport --root=" FUZZ_ROOT " ", index < count ? "--format=" : "",
			   index < count ? formats[index] : views[index - count], NULL);
	words = g_strsplit(line, " ", 0);
	opreport_main((int)g_strv_length(words), (const char **)words);
}

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
	g_autofree char *data = g_canonicalize_filename(FUZZ_DATA, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
		if (!g_strcmp0(g_getenv("FUZZ_TARGET"), targets[i].name))
			target = targets[i].run;
	if (!target)
		g_error("FUZZ_TARGET names no target; use scripts/fuzz");
	g_setenv("XDG_DATA_HOME", data, true);
	/* GLib only complains when it is misused, as by an error that is set twice. */
	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	target(op_cursor_over(data, size, false));
	return 0;
}

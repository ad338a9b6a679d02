/* The format of callgrind, for KCachegrind and callgrind_annotate.  Costs are samples. */
#include <inttypes.h>

#include "libop/profile/calls.h"
#include "libutil/sort.h"
#include "libutil/visible.h"
#include "reporting/formats/export.h"
#include "reporting/formats/formats.h"

#define UNKNOWN_FILE "???"

/* Samples at a site: its own, or those of a call that it made. */
struct cost {
	uint64_t function;
	uint32_t site, callee; /* a site, or OP_NONE */
	uint32_t measure, zero;
	uint64_t samples;
};

struct writer {
	FILE *out;
	op_profile *profile;
	GHashTable *objects, *files, *functions; /* name -> the number that stands for it */
	const char *file;			 /* of the last cost */
};

/* The format has no quoting, so a control character could start a line of its own. */
static void write_text(FILE *out, const char *text)
{
	g_autofree char *copy = g_strdup(text);

	fputs(op_replace_controls(copy, ' '), out);
}

static void write_name(struct writer *writer, const char *key, GHashTable *known, const char *name)
{
	unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(known, name));

	fprintf(writer->out, "%s=(%u)", key, number ? number : g_hash_table_size(known) + 1);
	if (!number) {
		g_hash_table_insert(known, (void *)name,
				    GUINT_TO_POINTER(g_hash_table_size(known) + 1));
		fputc(' ', writer->out);
		write_text(writer->out, *name ? name : "?");
	}
	fputc('\n', writer->out);
}

static const char *file_of(struct op_source_line line)
{
	return line.file ? line.file : UNKNOWN_FILE;
}

/* Names a function by its object, file and name, under the three @keys. */
static struct op_source_line write_function(struct writer *writer, uint32_t id,
					    const char *const *keys)
{
	op_profile *profile = writer->profile;
	struct op_source_line line = op_function_line(profile, id);

	write_name(writer, keys[0], writer->objects,
		   op_profile_image(profile, op_profile_function(profile, id)->image)->name);
	write_name(writer, keys[1], writer->files, file_of(line));
	write_name(writer, keys[2], writer->functions, op_function_name(profile, id));
	return line;
}

static void write_cost(struct writer *writer, const struct cost *cost)
{
	op_profile *profile = writer->profile;
	const struct op_site *site = &profile->session->sites.rows[cost->site];
	struct op_source_line line = op_site_line(profile, cost->site);

	if (line.file && strcmp(line.file, writer->file) != 0) {
		writer->file = line.file;
		write_name(writer, "fi", writer->files, line.file);
	}
	if (cost->callee != OP_NONE) {
		uint32_t callee = profile->function_of[cost->callee];
		struct op_source_line entry =
			write_function(writer, callee, (const char *[]){ "cob", "cfi", "cfn" });

		/* Nobody counted the calls. */
		fprintf(writer->out, "calls=1 %#" PRIx64 " %u\n",
			op_profile_function(profile, callee)->address, entry.line);
	}
	fprintf(writer->out, "%#" PRIx64 " %u", op_site_running_address(site), line.line);
	for (uint32_t i = 0; i < cost->measure; i++)
		fputs(" 0", writer->out);
	fprintf(writer->out, " %" PRIu64 "\n", cost->samples);
}

static void write_header(FILE *out, const op_profile *profile, const op_measures *measures)
{
	g_autofree uint64_t *totals = g_new0(uint64_t, measures->classes->len);

	fputs("# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\ncmd: ", out);
	write_text(out, op_session_run(profile->session, 0)->command);
	fputs("\npositions: instr line\nevents:", out);
	for (unsigned i = 0; i < measures->classes->len; i++) {
		g_autofree char *name = op_measure_name(measures, i);

		fprintf(out, " %s", g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_'));
	}
	for (unsigned i = 0; i < profile->selected->len; i++)
		totals[measures->of_class[op_profile_selected(profile, i)->class]] +=
			op_profile_selected(profile, i)->samples;
	fputs("\nsummary:", out);
	for (unsigned i = 0; i < measures->classes->len; i++)
		fprintf(out, " %" PRIu64, totals[i]);
	fputc('\n', out);
}

typedef OP_TABLE(struct cost) cost_table;

static void add_costs(cost_table *costs, op_profile *profile, const op_measures *measures)
{
	g_autoptr(GArray) calls = op_profile_selected_calls(profile);

	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *own = op_profile_selected(profile, i);
		struct cost key = { profile->function_of[own->site], own->site, OP_NONE,
				    measures->of_class[own->class],  0,		0 };

		op_table_get(costs, &key)->samples += own->samples;
	}
	for (unsigned i = 0; i < calls->len; i++) {
		const struct op_call *call = &g_array_index(calls, struct op_call, i);
		struct cost key = { profile->function_of[call->caller],
				    call->caller,
				    call->callee,
				    measures->of_class[call->class],
				    0,
				    0 };

		op_table_get(costs, &key)->samples += call->samples;
	}
	op_sort_by_key(costs->rows, costs->len, sizeof(*costs->rows));
}

bool op_write_callgrind(FILE *out, op_profile *profile,
			const struct op_listing_options *options G_GNUC_UNUSED,
			GError **error G_GNUC_UNUSED)
{
	g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
	struct writer writer = { out, profile, objects, files, functions, UNKNOWN_FILE };
	g_auto(op_measures) measures = { 0 };
	cost_table costs;

	op_measures_init(&measures, profile);
	op_table_init(&costs, struct cost, samples);
	add_costs(&costs, profile, &measures);
	write_header(out, profile, &measures);
	for (uint32_t i = 0; i < costs.len; i++) {
		if (!i || costs.rows[i].function != costs.rows[i - 1].function) {
			fputc('\n', out);
			writer.file = file_of(write_function(&writer, costs.rows[i].function,
							     (const char *[]){ "ob", "fl", "fn" }));
		}
		write_cost(&writer, &costs.rows[i]);
	}
	op_table_clear(&costs.base);
	return true;
}

/*
 * pprof's gzipped profile.proto.  Repeated fields may come in any order, so each string, function
 * and location is written when it is first needed, and nothing is held back.
 */
#include <zlib.h>

#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/protobuf.h"
#include "reporting/formats/export.h"
#include "reporting/formats/formats.h"

#define FLUSH_SIZE (1 << 16)
#define AS_GZIP 16

enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
	PROFILE_COMMENT,
	PROFILE_DEFAULT_TYPE
};
enum {
	TYPE_NAME = 1,
	TYPE_UNIT
};
enum {
	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUES,
	SAMPLE_LABEL
};
enum {
	LABEL_KEY = 1,
	LABEL_STRING,
	LABEL_NUMBER
};
enum {
	MAPPING_ID = 1,
	MAPPING_START,
	MAPPING_LIMIT,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES,
	MAPPING_HAS_INLINES
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_ADDRESS,
	LOCATION_LINE
};
enum {
	LINE_FUNCTION = 1,
	LINE_NUMBER
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_SYSTEM_NAME,
	FUNCTION_FILE
};

struct function {
	uint64_t system_name, file; /* in the string table */
};

struct mapping {
	uint64_t start, limit; /* limit is 0 until it has a location */
	bool has_lines;
};

struct writer {
	op_profile *profile;
	op_measures measures;
	GString *out, *message, *part;
	GHashTable *strings;
	OP_TABLE(struct function) functions;
	struct mapping *mappings; /* by image */
	bool *located;		  /* by site */
	GArray *inlined;
};

static uint64_t string_index(struct writer *writer, const char *text)
{
	g_autofree char *valid = NULL;
	void *index;

	if (g_hash_table_lookup_extended(writer->strings, text, NULL, &index))
		return GPOINTER_TO_UINT(index);
	valid = g_utf8_make_valid(text, -1);
	op_put_field_bytes(writer->out, PROFILE_STRING, valid, strlen(valid));
	g_hash_table_insert(writer->strings, g_strdup(text),
			    GUINT_TO_POINTER(g_hash_table_size(writer->strings)));
	return g_hash_table_size(writer->strings) - 1;
}

static void put_string(struct writer *writer, GString *message, unsigned field, const char *text)
{
	op_put_field_number(message, field, string_index(writer, text));
}

static uint64_t function_id(struct writer *writer, const char *name, const char *file)
{
	struct function key = { string_index(writer, name), 0 };
	uint32_t known = writer->functions.len, id;

	key.file = string_index(writer, file ? file : "");
	id = op_table_intern(&writer->functions, &key);
	if (id == known) {
		g_autofree char *readable =
			op_readable_name(name, writer->profile->options.demangling);
		g_autoptr(GString) message = g_string_new(NULL);

		op_put_field_number(message, FUNCTION_ID, id + 1);
		put_string(writer, message, FUNCTION_NAME, readable ? readable : name);
		op_put_field_number(message, FUNCTION_SYSTEM_NAME, key.system_name);
		op_put_field_number(message, FUNCTION_FILE, key.file);
		op_put_field_message(writer->out, PROFILE_FUNCTION, message);
	}
	return id + 1;
}

static void put_line(struct writer *writer, const char *name, struct op_source_line line)
{
	op_put_field_number(writer->part, LINE_FUNCTION, function_id(writer, name, line.file));
	op_put_field_number(writer->part, LINE_NUMBER, line.line);
	op_put_field_message(writer->message, LOCATION_LINE, writer->part);
}

static void write_location(struct writer *writer, uint32_t id)
{
	op_profile *profile = writer->profile;
	const struct op_site *site = &profile->session->sites.rows[id];
	struct op_source_line line = op_site_line(profile, id);
	struct mapping *mapping = &writer->mappings[site->image];
	uint64_t address = op_site_running_address(site);

	mapping->start = site->address >= site->key ? site->address - site->key : 0;
	mapping->limit = MAX(mapping->limit, address + 1);
	mapping->has_lines = op_binaries_lines(profile->binaries, site->image);
	op_put_field_number(writer->message, LOCATION_ID, id + 1);
	op_put_field_number(writer->message, LOCATION_MAPPING, site->image + 1);
	op_put_field_number(writer->message, LOCATION_ADDRESS, address);
	op_binaries_inlined(profile->binaries, site->image, address, writer->inlined);
	for (unsigned i = 0; i < writer->inlined->len; i++) {
		const struct op_inlined_call *call =
			&g_array_index(writer->inlined, struct op_inlined_call, i);

		put_line(writer, call->name, line);
		line = call->site;
	}
	put_line(writer, op_profile_function(profile, profile->function_of[id])->name, line);
	op_put_field_message(writer->out, PROFILE_LOCATION, writer->message);
	writer->located[id] = true;
}

/* With no @text it is a number, which is left out if it was not recorded. */
static void put_label(struct writer *writer, const char *key, const char *text, uint32_t number)
{
	if (text ? !*text : number == OP_ALL)
		return;
	put_string(writer, writer->part, LABEL_KEY, key);
	if (text)
		put_string(writer, writer->part, LABEL_STRING, text);
	else
		op_put_field_number(writer->part, LABEL_NUMBER, number);
	op_put_field_message(writer->message, SAMPLE_LABEL, writer->part);
}

static void write_sample(struct writer *writer, const struct op_selected *selected)
{
	const op_session *session = writer->profile->session;
	const struct op_stack *stacks = session->stacks.rows;
	const struct op_task *task = op_context_task(session, selected->context);

	for (uint32_t at = selected->stack; at != OP_NONE; at = stacks[at].caller)
		if (!writer->located[stacks[at].site])
			write_location(writer, stacks[at].site);
	for (uint32_t at = selected->stack; at != OP_NONE; at = stacks[at].caller)
		op_put_varint(writer->part, stacks[at].site + 1);
	op_put_field_message(writer->message, SAMPLE_LOCATIONS, writer->part);
	for (unsigned i = 0; i < writer->measures.classes->len; i++) {
		bool own = i == writer->measures.of_class[selected->class];

		op_put_varint(writer->part, own ? selected->samples : 0);
		op_put_varint(writer->part, own ? selected->period : 0);
	}
	op_put_field_message(writer->message, SAMPLE_VALUES, writer->part);
	put_label(writer, "thread", task->name, 0);
	put_label(writer, "host", op_session_run(session, task->run)->host, 0);
	put_label(writer, "pid", NULL, task->tgid);
	put_label(writer, "tid", NULL, task->tid);
	op_put_field_message(writer->out, PROFILE_SAMPLE, writer->message);
}

static void write_type(struct writer *writer, unsigned field, const char *name, const char *unit)
{
	put_string(writer, writer->message, TYPE_NAME, name);
	put_string(writer, writer->message, TYPE_UNIT, unit);
	op_put_field_message(writer->out, field, writer->message);
}

/* Profile stores know CPU time as samples/count and cpu/nanoseconds. */
static void write_measure(struct writer *writer, unsigned index)
{
	const struct op_class *class = writer->measures.classes->pdata[index];
	g_autofree char *name = op_measure_name(&writer->measures, index);
	g_autofree char *samples =
		index ? g_strconcat(name, "-samples", NULL) : g_strdup("samples");
	const char *cost = strcmp(name, "cpu-clock") ? name : "cpu";
	const char *unit = op_class_is_time(writer->profile, class) ? "nanoseconds" : "count";

	write_type(writer, PROFILE_SAMPLE_TYPE, samples, "count");
	write_type(writer, PROFILE_SAMPLE_TYPE, cost, unit);
	if (index)
		return;
	write_type(writer, PROFILE_PERIOD_TYPE, cost, unit);
	op_put_field_number(writer->out, PROFILE_PERIOD, class->period / MAX(class->samples, 1));
	put_string(writer, writer->out, PROFILE_DEFAULT_TYPE, cost);
}

static void write_header(struct writer *writer)
{
	const op_session *session = writer->profile->session;
	const struct op_run *first = op_session_run(session, 0);
	int64_t stopped = first->started;

	string_index(writer, "");
	for (unsigned i = 0; i < writer->measures.classes->len; i++)
		write_measure(writer, i);
	for (uint32_t i = 0; i < session->runs->len; i++)
		stopped = MAX(stopped, op_session_run(session, i)->stopped);
	op_put_field_number(writer->out, PROFILE_TIME, first->started);
	op_put_field_number(writer->out, PROFILE_DURATION,
			    op_time_between(first->started, stopped));
	if (*first->command)
		put_string(writer, writer->out, PROFILE_COMMENT, first->command);
}

static void write_mapping(struct writer *writer, uint32_t id)
{
	const struct op_session_image *image = op_profile_image(writer->profile, id);
	g_autofree char *build_id = op_build_id_text(&image->build_id);
	const struct mapping *mapping = &writer->mappings[id];

	op_put_field_number(writer->message, MAPPING_ID, id + 1);
	op_put_field_number(writer->message, MAPPING_START, mapping->start);
	op_put_field_number(writer->message, MAPPING_LIMIT, mapping->limit);
	put_string(writer, writer->message, MAPPING_FILE, image->name);
	put_string(writer, writer->message, MAPPING_BUILD_ID, build_id);
	/* Otherwise pprof names it again from whatever file is at that path. */
	op_put_field_number(writer->message, MAPPING_HAS_FUNCTIONS, true);
	for (unsigned field = MAPPING_HAS_FILES; field <= MAPPING_HAS_INLINES; field++)
		op_put_field_number(writer->message, field, mapping->has_lines);
	op_put_field_message(writer->out, PROFILE_MAPPING, writer->message);
}

/* pprof takes the first for the program. */
static void write_mappings(struct writer *writer)
{
	const op_profile *profile = writer->profile;
	const char *app = op_profile_class(profile, 0)->app;

	for (int is_app = 1; is_app >= 0; is_app--)
		for (uint32_t id = 0; id < profile->session->images.len; id++)
			if (writer->mappings[id].limit &&
			    (op_profile_image(profile, id)->name == app) == is_app)
				write_mapping(writer, id);
}

static void flush(struct writer *writer, z_stream *zipper, int how, FILE *out)
{
	unsigned char zipped[BUFSIZ];

	zipper->next_in = (unsigned char *)writer->out->str;
	zipper->avail_in = writer->out->len;
	do {
		zipper->next_out = zipped;
		zipper->avail_out = sizeof(zipped);
		deflate(zipper, how);
		fwrite(zipped, 1, sizeof(zipped) - zipper->avail_out, out);
	} while (!zipper->avail_out);
	g_string_truncate(writer->out, 0);
}

bool op_write_pprof(FILE *out, op_profile *profile,
		    const struct op_listing_options *options G_GNUC_UNUSED, GError **error)
{
	g_autoptr(GString) buffer = g_string_new(NULL), message = g_string_new(NULL);
	g_autoptr(GString) part = g_string_new(NULL);
	g_autoptr(GHashTable) strings =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GArray) inlined = g_array_new(false, false, sizeof(struct op_inlined_call));
	g_autofree struct mapping *mappings = g_new0(struct mapping, profile->session->images.len);
	g_autofree bool *located = g_new0(bool, profile->session->sites.len);
	struct writer writer = { .profile = profile,
				 .out = buffer,
				 .message = message,
				 .part = part,
				 .strings = strings,
				 .mappings = mappings,
				 .located = located,
				 .inlined = inlined };
	z_stream zipper = { 0 };

	if (deflateInit2(&zipper, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + AS_GZIP, MAX_MEM_LEVEL - 1,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		return op_fail(error, OP_ERROR_SYSTEM,
			       "there is no memory to compress the profile");
	op_measures_init(&writer.measures, profile);
	op_table_init_set(&writer.functions, struct function);
	write_header(&writer);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		write_sample(&writer, op_profile_selected(profile, i));
		if (buffer->len > FLUSH_SIZE)
			flush(&writer, &zipper, Z_NO_FLUSH, out);
	}
	write_mappings(&writer);
	flush(&writer, &zipper, Z_FINISH, out);
	deflateEnd(&zipper);
	op_table_clear(&writer.functions.base);
	op_measures_clear(&writer.measures);
	return true;
}

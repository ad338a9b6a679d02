#include "reporting/columns.h"

#include <inttypes.h>

#include "libutil/text.h"
#include "reporting/text.h"

enum {
	SAMPLES_WIDTH = 9,
	RUNNING_SAMPLES_WIDTH = 14,
	PERCENT_WIDTH = 9,
	RUNNING_PERCENT_WIDTH = 11,
	LINE_WIDTH = 28,
	NAME_WIDTH = 25,
};

void op_columns_init(op_columns *columns, FILE *out, const op_profile *profile,
		     const struct op_listing_options *options)
{
	*columns = (op_columns){ .out = out, .profile = profile, .options = options };
	columns->line = g_string_new(NULL);
	columns->totals = g_new(uint64_t, profile->classes->len);
	for (unsigned i = 0; i < profile->classes->len; i++) {
		columns->totals[i] = op_profile_class(profile, i)->samples;
		columns->with_app |= !op_profile_class(profile, i)->app;
	}
}

void op_columns_clear(op_columns *columns)
{
	if (columns->line)
		g_string_free(columns->line, true);
	g_free(columns->totals);
}

void op_columns_fit(op_columns *columns, const struct op_symbol_row *row)
{
	const GArray *details = row->details;
	uint64_t highest =
		details && details->len ?
			g_array_index(details, struct op_detail, details->len - 1).address :
			row->address;

	columns->wide_addresses |= highest > UINT32_MAX;
	columns->with_image |= row->image != row->app;
}

static void put_cell(op_columns *columns, const char *text, size_t width)
{
	size_t start = columns->line->len, length = strlen(text);

	g_string_set_size(columns->line, start + columns->padding + length);
	memset(columns->line->str + start, ' ', columns->padding);
	memcpy(columns->line->str + start + columns->padding, text, length);
	columns->padding = length < width ? width - length : 1;
}

static void end_line(op_columns *columns)
{
	g_string_append_c(columns->line, '\n');
	fwrite(columns->line->str, 1, columns->line->len, columns->out);
	g_string_truncate(columns->line, 0);
	columns->padding = 0;
}

static int address_digits(const op_columns *columns)
{
	return columns->wide_addresses ? 16 : 8;
}

static const char *shown_path(const op_columns *columns, const char *path)
{
	return columns->options->long_filenames ? path : op_base_name(path);
}

static const char *shown_image(const op_columns *columns, const char *name)
{
	return columns->options->long_filenames ?
		       op_binaries_real_path(columns->profile->binaries, name) :
		       op_base_name(name);
}

void op_columns_write_headings(op_columns *columns)
{
	const struct op_listing_options *options = columns->options;

	if (options->show_address)
		put_cell(columns, "vma", address_digits(columns) + 1);
	for (unsigned i = 0; i < columns->profile->classes->len; i++) {
		put_cell(columns, "samples", SAMPLES_WIDTH);
		if (options->accumulated)
			put_cell(columns, "cum. samples", RUNNING_SAMPLES_WIDTH);
		put_cell(columns, "%", PERCENT_WIDTH);
		if (options->accumulated)
			put_cell(columns, "cum. %", RUNNING_PERCENT_WIDTH);
	}
	if (options->debug_info)
		put_cell(columns, "linenr info", LINE_WIDTH);
	if (columns->with_image)
		put_cell(columns, "image name", NAME_WIDTH);
	if (columns->with_app)
		put_cell(columns, "app name", NAME_WIDTH);
	put_cell(columns, "symbol name", 0);
	end_line(columns);
}

static void put_count(op_columns *columns, uint64_t count, size_t width)
{
	op_number_text number;

	snprintf(number.text, sizeof(number.text), "%" PRIu64, count);
	put_cell(columns, number.text, width);
}

static void put_percent(op_columns *columns, uint64_t part, uint64_t whole, size_t width)
{
	put_cell(columns, op_format_percent(op_percent(part, whole)).text, width);
}

static void put_line(op_columns *columns, struct op_source_line line)
{
	g_autofree char *text =
		line.file ? g_strdup_printf("%s:%u", shown_path(columns, line.file), line.line) :
			    NULL;

	put_cell(columns, text ? text : "(no location information)", LINE_WIDTH);
}

static void put_place(op_columns *columns, uint64_t address, const struct op_figures *figures,
		      struct op_source_line line)
{
	const struct op_listing_options *options = columns->options;
	op_number_text number;

	if (options->show_address) {
		snprintf(number.text, sizeof(number.text), "%0*" PRIx64, address_digits(columns),
			 address);
		put_cell(columns, number.text, 0);
	}
	for (unsigned i = 0; i < columns->profile->classes->len; i++) {
		figures->running[i] += figures->counts[i];
		put_count(columns, figures->counts[i], SAMPLES_WIDTH);
		if (options->accumulated)
			put_count(columns, figures->running[i], RUNNING_SAMPLES_WIDTH);
		put_percent(columns, figures->counts[i], figures->wholes[i], PERCENT_WIDTH);
		if (options->accumulated)
			put_percent(columns, figures->running[i], figures->wholes[i],
				    RUNNING_PERCENT_WIDTH);
	}
	if (options->debug_info)
		put_line(columns, line);
}

void op_columns_write_symbol(op_columns *columns, const struct op_symbol_row *row,
			     const struct op_figures *figures)
{
	put_place(columns, row->address, figures, row->line);
	if (columns->with_image)
		put_cell(columns, shown_image(columns, row->image), NAME_WIDTH);
	if (columns->with_app)
		put_cell(columns, shown_image(columns, row->app), NAME_WIDTH);
	put_cell(columns, row->name, 0);
	end_line(columns);
}

void op_columns_write_detail(op_columns *columns, const struct op_detail *detail,
			     const struct op_figures *figures)
{
	columns->padding = 2;
	put_place(columns, detail->address, figures, detail->line);
	end_line(columns);
}

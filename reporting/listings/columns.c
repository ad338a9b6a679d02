#include "reporting/listings/columns.h"

#include <inttypes.h>
#include <math.h>

#include "libutil/text.h"
#include "libutil/visible.h"
#include "reporting/terminal.h"
#include "reporting/text.h"

enum {
	SAMPLES_WIDTH = 9,
	RUNNING_SAMPLES_WIDTH = 14,
	PERCENT_WIDTH = 9,
	RUNNING_PERCENT_WIDTH = 11,
	INCLUSIVE_WIDTH = 10,
	CHANGE_WIDTH = 10,
	ID_WIDTH = 9,
	LINE_WIDTH = 28,
	NAME_WIDTH = 25,
	/* On a terminal, a column grows from its heading up to this, with two blanks after it. */
	WIDEST_FITTED = 44,
	GAP = 2,
};

#define NO_LINE "(no location information)"
#define HOT_PERCENT 10
#define WARM_PERCENT 1

void op_columns_init(op_columns *columns, FILE *out, const op_profile *profile,
		     const struct op_listing_options *options)
{
	*columns = (op_columns){ .out = out, .profile = profile, .options = options };
	columns->line = g_string_new(NULL);
	columns->line_width = options->on_terminal ? strlen("linenr info") + GAP : LINE_WIDTH;
	columns->image_width = columns->app_width =
		options->on_terminal ? strlen("image name") + GAP : NAME_WIDTH;
	columns->spreads = options->spread ? op_spreads_new(profile) : NULL;
	columns->gone = g_new0(uint64_t, profile->classes->len);
	columns->totals = g_new(struct op_amount, profile->classes->len);
	for (unsigned i = 0; i < profile->classes->len; i++) {
		columns->totals[i] = op_class_total(profile, i);
		columns->with_app |=
			!op_profile_class(profile, i)->app ||
			(options->before && !op_profile_class(options->before, i)->app);
	}
}

void op_columns_clear(op_columns *columns)
{
	if (columns->line)
		g_string_free(columns->line, true);
	g_free(columns->totals);
	g_free(columns->gone);
	g_clear_pointer(&columns->spreads, op_spreads_free);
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

static char *line_text(const op_columns *columns, struct op_source_line line)
{
	return line.file ? g_strdup_printf("%s:%u", shown_path(columns, line.file), line.line) :
			   g_strdup(NO_LINE);
}

static void widen(size_t *width, const char *text)
{
	*width = MAX(*width, MIN(strlen(text) + GAP, WIDEST_FITTED));
}

static void fit_names(op_columns *columns, const struct op_symbol_row *row)
{
	g_autofree char *line = line_text(columns, row->line);

	widen(&columns->line_width, line);
	widen(&columns->image_width, shown_image(columns, row->image));
	widen(&columns->app_width, shown_image(columns, row->app));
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
	if (columns->options->on_terminal)
		fit_names(columns, row);
}

static void put_cell(op_columns *columns, const char *text, size_t width)
{
	size_t start = columns->line->len + columns->padding, length;

	g_string_set_size(columns->line, start);
	memset(columns->line->str + start - columns->padding, ' ', columns->padding);
	op_append_visible(columns->line, text, strlen(text), "");
	length = columns->line->len - start;
	columns->padding = length < width ? width - length : 1;
}

static void put_style(op_columns *columns, enum op_style style)
{
	if (columns->options->on_terminal)
		g_string_append_c(g_string_append_c(columns->line, OP_STYLE_MARK), (char)style);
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

void op_columns_indent(op_columns *columns)
{
	columns->padding = 2;
}

static void put_figure_headings(op_columns *columns)
{
	const struct op_listing_options *options = columns->options;

	for (unsigned i = 0; i < columns->profile->classes->len; i++) {
		put_cell(columns, "samples", SAMPLES_WIDTH);
		if (options->accumulated)
			put_cell(columns, "cum. samples", RUNNING_SAMPLES_WIDTH);
		put_cell(columns, "%", PERCENT_WIDTH);
		if (options->accumulated)
			put_cell(columns, "cum. %", RUNNING_PERCENT_WIDTH);
		if (options->inclusive) {
			put_cell(columns, "inclusive", INCLUSIVE_WIDTH);
			put_cell(columns, "incl. %", PERCENT_WIDTH);
		}
		if (options->before)
			put_cell(columns, "diff %", CHANGE_WIDTH);
	}
}

void op_columns_write_headings(op_columns *columns)
{
	const struct op_listing_options *options = columns->options;

	put_style(columns, OP_STYLE_HEADING);
	if (options->show_address)
		put_cell(columns, "vma", address_digits(columns) + 1);
	put_figure_headings(columns);
	if (columns->spreads) {
		put_cell(columns, "least", SAMPLES_WIDTH);
		put_cell(columns, "mean", RUNNING_PERCENT_WIDTH);
		put_cell(columns, "most", SAMPLES_WIDTH);
		put_cell(columns, "slowest", NAME_WIDTH);
	}
	if (options->debug_info)
		put_cell(columns, "linenr info", columns->line_width);
	if (columns->with_image)
		put_cell(columns, "image name", columns->image_width);
	if (columns->with_app)
		put_cell(columns, "app name", columns->app_width);
	put_cell(columns, "symbol name", 0);
	put_style(columns, OP_STYLE_PLAIN);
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
	double percent = op_percent(part, whole);

	if (percent >= WARM_PERCENT)
		put_style(columns, percent >= HOT_PERCENT ? OP_STYLE_HOT : OP_STYLE_WARM);
	put_cell(columns, op_format_percent(percent).text, width);
	if (percent >= WARM_PERCENT)
		put_style(columns, OP_STYLE_PLAIN);
}

static void put_line(op_columns *columns, struct op_source_line line)
{
	g_autofree char *text = line_text(columns, line);

	put_cell(columns, text, columns->line_width);
}

static void put_address(op_columns *columns, uint64_t address)
{
	op_number_text number;

	if (!columns->options->show_address)
		return;
	snprintf(number.text, sizeof(number.text), "%0*" PRIx64, address_digits(columns), address);
	put_cell(columns, number.text, 0);
}

/* A function that is @gone shows the samples that it once had, which are no share of anything. */
static void put_share(op_columns *columns, uint64_t part, uint64_t whole, bool gone, size_t width)
{
	if (gone)
		put_cell(columns, op_format_change(-INFINITY).text, width);
	else
		put_percent(columns, part, whole, width);
}

static void put_figures(op_columns *columns, const struct op_figures *figures, unsigned class,
			bool gone)
{
	struct op_amount count = figures->counts[class];
	struct op_amount running = op_amount_add(&figures->running[class], count);
	uint64_t whole = figures->wholes[class].weight;

	if (gone)
		columns->gone[class] += count.weight;
	put_count(columns, count.samples, SAMPLES_WIDTH);
	if (columns->options->accumulated)
		put_count(columns, running.samples, RUNNING_SAMPLES_WIDTH);
	put_share(columns, count.weight, whole, gone, PERCENT_WIDTH);
	if (columns->options->accumulated)
		put_share(columns, running.weight - columns->gone[class], whole, gone,
			  RUNNING_PERCENT_WIDTH);
}

static void put_spread(op_columns *columns, const struct op_spread *spread)
{
	/* A session is DIRECTORY/samples/NAME, and it is the directory that tells ranks apart. */
	g_autofree char *directory = g_canonicalize_filename("../..", spread->slowest);
	bool by_name = !g_str_has_suffix(spread->slowest, "/samples/current");
	op_number_text mean;

	snprintf(mean.text, sizeof(mean.text), "%.1f", spread->mean);
	put_count(columns, spread->least, SAMPLES_WIDTH);
	put_cell(columns, mean.text, RUNNING_PERCENT_WIDTH);
	put_count(columns, spread->most, SAMPLES_WIDTH);
	put_cell(columns, shown_path(columns, by_name ? spread->slowest : directory), NAME_WIDTH);
}

void op_columns_write_symbol(op_columns *columns, const struct op_symbol_row *row,
			     const struct op_figures *figures)
{
	put_address(columns, row->address);
	for (unsigned i = 0; i < columns->profile->classes->len; i++) {
		put_figures(columns, figures, i, row->changes && row->changes[i] == -INFINITY);
		if (row->inclusive) {
			put_count(columns, row->inclusive[i].samples, INCLUSIVE_WIDTH);
			put_percent(columns, row->inclusive[i].weight,
				    columns->inclusive_totals[i].weight, PERCENT_WIDTH);
		}
		if (row->changes)
			put_cell(columns, op_format_change(row->changes[i]).text, CHANGE_WIDTH);
	}
	if (columns->spreads)
		put_spread(columns, op_spreads_find(columns->spreads, row->app, row->function));
	if (columns->options->debug_info)
		put_line(columns, row->line);
	if (columns->with_image)
		put_cell(columns, shown_image(columns, row->image), columns->image_width);
	if (columns->with_app)
		put_cell(columns, shown_image(columns, row->app), columns->app_width);
	put_cell(columns, row->name, 0);
	end_line(columns);
}

void op_columns_write_detail(op_columns *columns, const struct op_detail *detail,
			     const struct op_figures *figures)
{
	op_columns_indent(columns);
	put_address(columns, detail->address);
	for (unsigned i = 0; i < columns->profile->classes->len; i++)
		put_figures(columns, figures, i, false);
	if (columns->options->debug_info)
		put_line(columns, detail->line);
	end_line(columns);
}

void op_columns_write_thread_headings(op_columns *columns)
{
	put_figure_headings(columns);
	put_cell(columns, "tgid", ID_WIDTH);
	put_cell(columns, "tid", ID_WIDTH);
	put_cell(columns, "app name", NAME_WIDTH);
	put_cell(columns, "thread name", 0);
	end_line(columns);
}

void op_columns_write_thread(op_columns *columns, const struct op_task *task,
			     const struct op_figures *figures)
{
	for (unsigned i = 0; i < columns->profile->classes->len; i++)
		put_figures(columns, figures, i, false);
	put_count(columns, task->tgid, ID_WIDTH);
	put_count(columns, task->tid, ID_WIDTH);
	put_cell(columns, shown_image(columns, task->app), NAME_WIDTH);
	put_cell(columns, *task->name ? task->name : "(unknown)", 0);
	end_line(columns);
}

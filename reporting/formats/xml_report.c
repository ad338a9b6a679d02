/* The body of opreport's XML: binaries or processes, down to their symbols. */
#include "reporting/formats/xml_report.h"

#include "libop/profile/call_graph.h"
#include "libutil/text.h"
#include "reporting/formats/formats.h"

/* The entries of one app or module, and the classes in which they are shown. */
struct scope {
	const struct op_graph_entry *first, *end;
	struct op_class_range classes;
};

static uint64_t sum_of(const struct op_amount *counts, struct op_class_range classes)
{
	uint64_t sum = 0;

	for (unsigned i = classes.first; i < classes.end; i++)
		sum += counts[i].samples;
	return sum;
}

static bool is_shown(const struct op_graph_entry *entry, struct op_class_range classes)
{
	return sum_of(entry->row->counts, classes) ||
	       (entry->callers.links &&
		sum_of(entry->callers.totals, classes) + sum_of(entry->callees.totals, classes));
}

static bool shows_any(struct scope scope)
{
	while (scope.first < scope.end && !is_shown(scope.first, scope.classes))
		scope.first++;
	return scope.first < scope.end;
}

/* The entries at the start of @scope that are of one app, and with @one_image of one image. */
static struct scope leading_group(struct scope scope, bool one_image)
{
	const struct op_graph_entry *at = scope.first;

	while (at < scope.end && at->row->app == scope.first->row->app &&
	       (!one_image || at->row->image == scope.first->row->image))
		at++;
	scope.end = at;
	return scope;
}

static void write_count(op_xml_report *report, unsigned class, uint64_t count)
{
	if (!count)
		return;
	op_xml_start(report->xml, "count");
	if (*report->class_names[class])
		op_xml_attribute(report->xml, "class", report->class_names[class]);
	op_xml_write_number(report->xml, count);
	op_xml_end(report->xml);
}

static void write_counts(op_xml_report *report, const struct op_amount *counts,
			 struct op_class_range classes)
{
	for (unsigned i = classes.first; i < classes.end; i++)
		write_count(report, i, counts[i].samples);
}

static void write_totals(op_xml_report *report, struct scope scope)
{
	for (unsigned i = scope.classes.first; i < scope.classes.end; i++) {
		uint64_t total = 0;

		for (const struct op_graph_entry *entry = scope.first; entry < scope.end; entry++)
			total += entry->row->counts[i].samples;
		write_count(report, i, total);
	}
}

static void start_named(op_xml_report *report, const char *element, const char *name)
{
	op_xml_start(report->xml, element);
	op_xml_attribute(report->xml, "name", name);
}

static void write_side(op_xml_report *report, const struct op_graph_side *side, bool callers,
		       struct op_class_range classes, bool in_module)
{
	op_xml_start(report->xml, callers ? "callers" : "callees");
	for (unsigned i = 0; i < side->links->len; i++) {
		const struct op_graph_link *link =
			op_graph_link(side, callers ? side->links->len - 1 - i : i);

		if (!link->is_self && !sum_of(link->counts, classes))
			continue;
		if (in_module)
			start_named(report, "module", link->row->image);
		op_xml_start_symbol(report, link->row);
		op_xml_attribute(report->xml, "self", link->is_self ? "true" : NULL);
		write_counts(report, link->counts, classes);
		op_xml_end(report->xml);
		if (in_module)
			op_xml_end(report->xml);
	}
	op_xml_end(report->xml);
}

static void write_symbols(op_xml_report *report, struct scope scope, bool in_module)
{
	write_totals(report, scope);
	for (const struct op_graph_entry *entry = scope.first; entry < scope.end; entry++) {
		struct op_xml_symbol *symbol;

		if (!is_shown(entry, scope.classes))
			continue;
		symbol = op_xml_start_symbol(report, entry->row);
		if (entry->row->details)
			op_xml_refer_to_details(
				report, symbol,
				(struct op_xml_mention){ entry->row, scope.classes });
		if (entry->callers.links) {
			write_side(report, &entry->callers, true, scope.classes, in_module);
			write_side(report, &entry->callees, false, scope.classes, in_module);
		}
		write_counts(report, entry->row->counts, scope.classes);
		op_xml_end(report->xml);
	}
}

static void write_modules(op_xml_report *report, struct scope scope, bool with_own)
{
	for (struct scope module; scope.first < scope.end; scope.first = module.end) {
		const struct op_symbol_row *row = scope.first->row;

		module = leading_group(scope, true);
		if ((!with_own && row->image == row->app) || !shows_any(module))
			continue;
		start_named(report, "module", row->image);
		write_symbols(report, module, true);
		op_xml_end(report->xml);
	}
}

static void write_binaries(op_xml_report *report, struct scope scope)
{
	for (struct scope app; scope.first < scope.end; scope.first = app.end) {
		struct scope own = app = leading_group(scope, false);

		while (own.first < own.end && own.first->row->image != own.first->row->app)
			own.first++;
		start_named(report, "binary", app.first->row->app);
		write_symbols(report, leading_group(own, true), false);
		write_modules(report, app, false);
		op_xml_end(report->xml);
	}
}

/* The classes at the start of @scope that are of one process, or of @one_thread. */
static struct scope leading_task(const op_profile *profile, struct scope scope, bool one_thread)
{
	const struct op_class *first = op_profile_class(profile, scope.classes.first);
	unsigned at = scope.classes.first;

	while (at < scope.classes.end && op_profile_class(profile, at)->tgid == first->tgid &&
	       (!one_thread || op_profile_class(profile, at)->tid == first->tid))
		at++;
	scope.classes.end = at;
	return scope;
}

/* A process that ran several programs goes by the one with the most samples. */
static const char *busiest_app(struct scope scope)
{
	const char *busiest = NULL;
	uint64_t most = 0;

	for (struct scope app; scope.first < scope.end; scope.first = app.end) {
		uint64_t samples = 0;

		app = leading_group(scope, false);
		for (const struct op_graph_entry *entry = app.first; entry < app.end; entry++)
			samples += sum_of(entry->row->counts, scope.classes);
		if (samples > most || (!busiest && shows_any(app))) {
			busiest = app.first->row->app;
			most = samples;
		}
	}
	return busiest;
}

static void write_threads(op_xml_report *report, struct scope scope)
{
	for (struct scope thread; scope.classes.first < scope.classes.end;
	     scope.classes.first = thread.classes.end) {
		uint32_t tid = op_profile_class(report->profile, scope.classes.first)->tid;

		thread = leading_task(report->profile, scope, true);
		if (!shows_any(thread))
			continue;
		op_xml_start(report->xml, "thread");
		if (tid != OP_ALL)
			op_xml_number(report->xml, "tid", tid);
		write_totals(report, thread);
		write_modules(report, thread, true);
		op_xml_end(report->xml);
	}
}

static void write_processes(op_xml_report *report, struct scope scope)
{
	for (struct scope process; scope.classes.first < scope.classes.end;
	     scope.classes.first = process.classes.end) {
		uint32_t tgid = op_profile_class(report->profile, scope.classes.first)->tgid;
		const char *app;

		process = leading_task(report->profile, scope, false);
		app = busiest_app(process);
		if (!app)
			continue;
		op_xml_start(report->xml, "process");
		if (tgid != OP_ALL)
			op_xml_number(report->xml, "pid", tgid);
		op_xml_attribute(report->xml, "name", app);
		write_totals(report, process);
		write_threads(report, process);
		op_xml_end(report->xml);
	}
}

/* Paths with one base name must not mingle. */
static int compare_paths(const char *a, const char *b, const struct op_sort_order *order)
{
	int result = a == b || order->whole_paths ? 0 : strcmp(op_base_name(a), op_base_name(b));

	result = result || a == b ? result : strcmp(a, b);
	return order->reverse ? -result : result;
}

static int compare_entries(const void *first, const void *second, void *order)
{
	const struct op_symbol_row *a = ((const struct op_graph_entry *)first)->row;
	const struct op_symbol_row *b = ((const struct op_graph_entry *)second)->row;
	int result = compare_paths(a->app, b->app, order);

	result = result ? result : compare_paths(a->image, b->image, order);
	return result ? result : op_symbol_rows_compare(a, b, order);
}

static void clear_symbol(void *data)
{
	g_clear_pointer(&((struct op_xml_symbol *)data)->mentions, g_array_unref);
}

static void write_document(op_xml *xml, op_profile *profile,
			   const struct op_listing_options *options, GArray *entries)
{
	g_autofree const char **class_names = g_new(const char *, profile->classes->len);
	g_autofree uint32_t *symbol_of = g_new0(uint32_t, profile->functions->len);
	g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(struct op_xml_symbol));
	op_xml_report report = { xml, profile, options, class_names, symbols, symbol_of };
	struct scope all = { .classes = { 0, profile->classes->len } };

	g_array_set_clear_func(symbols, clear_symbol);
	g_array_sort_with_data(entries, compare_entries, (void *)&options->order);
	if (entries->len) {
		all.first = op_graph_entry(entries, 0);
		all.end = all.first + entries->len;
	}
	op_listing_explain_threshold(profile, options, entries->len);
	op_xml_write_head(&report);
	if (op_profile_class(profile, 0)->tgid == OP_ALL)
		write_binaries(&report, all);
	else
		write_processes(&report, all);
	op_xml_write_tables(&report);
	op_xml_end(xml);
}

bool op_write_xml(FILE *out, op_profile *profile, const struct op_listing_options *options,
		  GError **error)
{
	g_autoptr(op_xml) xml = op_xml_new(out, error);
	unsigned parts = op_listing_parts(options);

	if (!xml)
		return false;
	fputs("<?xml version=\"1.0\" ?>\n", out);
	if (options->call_graph) {
		g_autoptr(op_call_graph) graph =
			op_call_graph_new(profile, parts, options->threshold, &options->order);

		write_document(xml, profile, options, graph->entries);
	} else {
		g_autoptr(op_symbol_rows) rows =
			op_symbol_rows_new(profile, parts, options->threshold);
		g_autoptr(GArray) entries = g_array_new(false, true, sizeof(struct op_graph_entry));

		g_array_set_size(entries, rows->rows->len);
		for (unsigned i = 0; i < entries->len; i++)
			op_graph_entry(entries, i)->row = op_symbol_row(rows, i);
		write_document(xml, profile, options, entries);
	}
	return true;
}

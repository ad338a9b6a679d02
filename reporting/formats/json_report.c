/* The profile as one JSON object, for scripts.  doc/exports.md describes it. */
#include "libop/profile/comparison.h"
#include "reporting/formats/export.h"
#include "reporting/formats/formats.h"

#define FORMAT_VERSION 1

static void write_weight(op_json *json, struct op_weight weight)
{
	op_json_number(json, "samples", weight.samples);
	op_json_number(json, "cost", weight.period);
}

static void write_classes(op_json *json, const op_profile *profile)
{
	op_json_open(json, "classes", '[');
	for (unsigned i = 0; i < profile->classes->len; i++) {
		const struct op_class *class = op_profile_class(profile, i);

		op_json_open(json, NULL, '{');
		op_json_string(json, "event", class->event_name);
		op_json_number(json, "count", class->count);
		op_json_number(json, "unit_mask", class->unit_mask);
		op_json_string(json, "unit",
			       op_class_is_time(profile, class) ? "nanoseconds" : "events");
		op_export_id(json, "tgid", class->tgid);
		op_export_id(json, "tid", class->tid);
		op_export_id(json, "cpu", class->cpu);
		write_weight(json, (struct op_weight){ class->samples, class->period });
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

static void write_counts(op_json *json, const char *key, const op_tally *tally, uint32_t id)
{
	op_json_open(json, key, '[');
	for (unsigned i = 0; i < tally->classes; i++)
		op_json_number(json, NULL, op_tally_counts(tally, id)[i].samples);
	op_json_close(json, ']');
}

/* The id of each row of the tallies is the function's number.  Recursion counts once. */
static void add_up(const op_stack_list *stacks, op_tally *self, op_tally *total)
{
	g_autofree uint32_t *open = g_new0(uint32_t, stacks->functions->len);

	for (unsigned i = 0; i < stacks->functions->len; i++) {
		op_tally_add(self, i, 0, 0, (struct op_amount){ 0 });
		op_tally_add(total, i, 0, 0, (struct op_amount){ 0 });
	}
	for (struct op_call_walk walk = { 0 }; op_call_tree_step(stacks->tree, &walk);) {
		const struct op_call_node *node = &stacks->tree->nodes.rows[walk.node];
		uint32_t number = stacks->number_of[node->function];

		if (walk.leaving) {
			open[number]--;
			continue;
		}
		op_tally_add(self, number, 0, node->class,
			     (struct op_amount){ .samples = node->self.samples });
		if (!open[number]++)
			op_tally_add(total, number, 0, node->class,
				     (struct op_amount){ .samples = node->total.samples });
	}
}

static void write_functions(op_json *json, op_profile *profile, const op_stack_list *stacks,
			    bool with_lines)
{
	g_auto(op_tally) self = { 0 }, total = { 0 };

	op_tally_init(&self, profile->classes->len);
	op_tally_init(&total, profile->classes->len);
	add_up(stacks, &self, &total);
	op_json_open(json, "functions", '[');
	for (unsigned i = 0; i < stacks->functions->len; i++) {
		uint32_t id = g_array_index(stacks->functions, uint32_t, i);
		const struct op_function *function = op_profile_function(profile, id);
		const struct op_session_image *image = op_profile_image(profile, function->image);
		g_autofree char *build_id = op_build_id_text(&image->build_id);

		op_json_open(json, NULL, '{');
		op_json_string(json, "name", op_function_name(profile, id));
		op_json_string(json, "symbol", function->is_symbol ? function->name : NULL);
		op_json_string(json, "image", image->name);
		op_json_string(json, "build_id", *build_id ? build_id : NULL);
		op_json_address(json, "address", function->address);
		if (with_lines) {
			struct op_source_line line = op_function_line(profile, id);

			op_json_string(json, "file", line.file);
			op_export_id(json, "line", line.file ? line.line : OP_ALL);
		}
		write_counts(json, "self", &self, i);
		write_counts(json, "total", &total, i);
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

static void write_stacks(op_json *json, op_stack_list *stacks)
{
	op_json_open(json, "stacks", '[');
	for (uint32_t id = OP_CALL_ROOT + 1; id < stacks->tree->nodes.len; id++) {
		const struct op_call_node *node = &stacks->tree->nodes.rows[id];

		if (!node->self.samples)
			continue;
		op_json_open(json, NULL, '{');
		op_json_number(json, "class", node->class);
		op_json_string(json, "app", node->app);
		write_weight(json, node->self);
		op_stack_list_write(stacks, json, "frames", id);
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

static void write_change(op_json *json, const char *key, const struct op_change *change)
{
	op_json_open(json, key, '{');
	if (change->name) {
		op_json_string(json, "name", change->name);
		op_json_string(json, "image", change->image);
	}
	for (int side = 0; side < OP_SIDES; side++) {
		op_json_open(json, side == OP_BEFORE ? "before" : "after", '{');
		write_weight(json, change->sides[side]);
		op_json_close(json, '}');
	}
	op_json_real(json, "percent", op_change_percent(change));
	op_json_bool(json, "beyond_noise", change->beyond_noise);
	op_json_close(json, '}');
}

static void write_comparison(op_json *json, const struct op_listing_options *options)
{
	g_autoptr(GPtrArray) changes =
		op_comparison_list(options->comparison, options->threshold, &options->order);

	write_change(json, "total", &options->comparison->total);
	op_json_open(json, "changes", '[');
	for (unsigned i = 0; i < changes->len; i++)
		write_change(json, NULL, changes->pdata[i]);
	op_json_close(json, ']');
}

bool op_write_json(FILE *out, op_profile *profile, const struct op_listing_options *options,
		   GError **error G_GNUC_UNUSED)
{
	g_auto(op_stack_list) stacks = { 0 };
	op_json json = { .out = out };

	op_json_open(&json, NULL, '{');
	op_json_number(&json, "version", FORMAT_VERSION);
	op_export_runs(&json, profile->session);
	write_classes(&json, profile);
	if (options->comparison) {
		write_comparison(&json, options);
	} else {
		op_stack_list_init(&stacks, profile);
		write_functions(&json, profile, &stacks, options->debug_info);
		write_stacks(&json, &stacks);
	}
	op_json_close(&json, '}');
	fputc('\n', out);
	return true;
}

/* speedscope's own format, with a sampled profile for each class. */
#include "libutil/sort.h"
#include "reporting/formats/export.h"
#include "reporting/formats/formats.h"

struct leaf {
	uint64_t class;
	uint32_t node;
};

static void write_frames(op_json *json, op_profile *profile, const op_stack_list *stacks)
{
	op_json_open(json, "shared", '{');
	op_json_open(json, "frames", '[');
	for (unsigned i = 0; i < stacks->functions->len; i++) {
		uint32_t function = g_array_index(stacks->functions, uint32_t, i);
		struct op_source_line line = op_function_line(profile, function);
		uint32_t image = op_profile_function(profile, function)->image;

		op_json_open(json, NULL, '{');
		op_json_string(json, "name", op_function_name(profile, function));
		op_json_string(json, "file",
			       line.file ? line.file : op_profile_image(profile, image)->name);
		if (line.file)
			op_json_number(json, "line", line.line);
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
	op_json_close(json, '}');
}

static char *name_class(const struct op_class *class)
{
	GString *name = g_string_new(class->event_name);

	if (class->tid != OP_ALL)
		g_string_append_printf(name, ", thread %u", class->tid);
	else if (class->tgid != OP_ALL)
		g_string_append_printf(name, ", process %u", class->tgid);
	if (class->cpu != OP_ALL)
		g_string_append_printf(name, ", CPU %u", class->cpu);
	return g_string_free(name, false);
}

static void write_class(op_json *json, const op_profile *profile, op_stack_list *stacks,
			const struct leaf *leaves, size_t count)
{
	const struct op_class *class = op_profile_class(profile, leaves->class);
	g_autofree char *name = name_class(class);
	uint64_t total = 0;

	op_json_open(json, NULL, '{');
	op_json_string(json, "type", "sampled");
	op_json_string(json, "name", name);
	op_json_string(json, "unit", op_class_is_time(profile, class) ? "nanoseconds" : "none");
	op_json_open(json, "samples", '[');
	for (size_t i = 0; i < count; i++)
		op_stack_list_write(stacks, json, NULL, leaves[i].node);
	op_json_close(json, ']');
	op_json_open(json, "weights", '[');
	for (size_t i = 0; i < count; i++) {
		op_json_number(json, NULL, stacks->tree->nodes.rows[leaves[i].node].self.period);
		total += stacks->tree->nodes.rows[leaves[i].node].self.period;
	}
	op_json_close(json, ']');
	op_json_number(json, "startValue", 0);
	op_json_number(json, "endValue", total);
	op_json_close(json, '}');
}

/* In the order of a walk, so that speedscope's first view is already a flame graph. */
static GArray *list_leaves(const op_call_tree *tree)
{
	GArray *leaves = g_array_new(false, false, sizeof(struct leaf));

	for (struct op_call_walk walk = { 0 }; op_call_tree_step(tree, &walk);) {
		struct leaf leaf = { tree->nodes.rows[walk.node].class, walk.node };

		if (!walk.leaving && tree->nodes.rows[walk.node].self.samples)
			g_array_append_val(leaves, leaf);
	}
	op_sort_by_key(leaves->data, leaves->len, sizeof(struct leaf));
	return leaves;
}

bool op_write_speedscope(FILE *out, op_profile *profile,
			 const struct op_listing_options *options G_GNUC_UNUSED,
			 GError **error G_GNUC_UNUSED)
{
	g_auto(op_stack_list) stacks = { 0 };
	g_autoptr(GArray) list = NULL;
	op_json json = { .out = out };
	const struct leaf *leaves;

	op_stack_list_init(&stacks, profile);
	list = list_leaves(stacks.tree);
	leaves = (const struct leaf *)list->data;
	op_json_open(&json, NULL, '{');
	op_json_string(&json, "$schema", "https://www.speedscope.app/file-format-schema.json");
	op_json_string(&json, "exporter", PACKAGE "@" VERSION);
	op_json_string(&json, "name", op_session_run(profile->session, 0)->command);
	write_frames(&json, profile, &stacks);
	op_json_open(&json, "profiles", '[');
	for (size_t first = 0, end; first < list->len; first = end) {
		end = op_count_up_to(leaves, list->len, sizeof(*leaves), leaves[first].class);
		write_class(&json, profile, &stacks, leaves + first, end - first);
	}
	op_json_close(&json, ']');
	op_json_close(&json, '}');
	fputc('\n', out);
	return true;
}

/* A line "outer;inner count" for each stack, as flame graph tools read them. */
#include <inttypes.h>

#include "libop/profile/call_tree.h"
#include "libutil/visible.h"
#include "reporting/formats/formats.h"

/* The format has no quoting, so what would end a frame, and control characters, are replaced. */
static void push_frame(GString *line, const char *name)
{
	size_t start = g_string_append_c(line, ';')->len;

	g_string_append(line, name);
	op_replace_controls(g_strdelimit(line->str + start, ";", ':'), ' ');
}

bool op_write_folded(FILE *out, op_profile *profile,
		     const struct op_listing_options *options G_GNUC_UNUSED,
		     GError **error G_GNUC_UNUSED)
{
	g_autoptr(op_call_tree) tree = op_call_tree_new(profile, OP_TREE_MERGED);
	g_autoptr(GString) line = g_string_new(NULL);

	for (struct op_call_walk walk = { 0 }; op_call_tree_step(tree, &walk);) {
		const struct op_call_node *node = &tree->nodes.rows[walk.node];

		if (walk.leaving) {
			g_string_truncate(line,
					  (char *)memrchr(line->str, ';', line->len) - line->str);
			continue;
		}
		push_frame(line, op_function_name(profile, node->function));
		if (node->self.samples)
			fprintf(out, "%s %" PRIu64 "\n", line->str + 1, node->self.samples);
	}
	return true;
}

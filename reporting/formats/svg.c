/* A flame graph as a picture.  Widths are percentages, so it fits whatever shows it. */
#include <inttypes.h>
#include <math.h>

#include "libop/session/statistics.h"
#include "libutil/clock.h"
#include "libutil/sort.h"
#include "libutil/xml_writer.h"
#include "reporting/formats/flame.h"
#include "reporting/formats/formats.h"
#include "reporting/text.h"

#define HEAD_HEIGHT 58
#define ROW_HEIGHT 18
#define NARROWEST_PERCENT 0.02

static const unsigned char style[] = {
#include "reporting/page/picture.css.inc"
};
static const unsigned char script[] = {
#include "reporting/page/picture.js.inc"
};

struct box {
	uint32_t node, depth;
	uint64_t start;
};

struct picture {
	const op_flame *flame;
	struct op_change *totals; /* for each node */
};

/* Both sides add to the width, so that what is gone and what is new both show. */
static uint64_t width_of(const struct picture *picture, uint32_t node)
{
	const struct op_weight *sides = picture->totals[node].sides;

	return sides[OP_BEFORE].period + sides[OP_AFTER].period;
}

static double percent_of(const struct picture *picture, uint64_t width)
{
	return op_percent(width, width_of(picture, 0));
}

static struct op_change *add_up(const op_flame *flame)
{
	const struct op_flame_node *nodes = flame->nodes;
	struct op_change *totals = g_new0(struct op_change, nodes->size);

	for (uint32_t i = 0; i < flame->leaves.len; i++) {
		const struct op_flame_leaf *leaf = &flame->leaves.rows[i];

		op_weight_add(&totals[leaf->node].sides[flame->series.rows[leaf->series].side],
			      leaf->weight);
	}
	for (uint32_t i = nodes->size; i-- > 0;)
		for (uint32_t child = i + 1; child < i + nodes[i].size; child += nodes[child].size)
			for (int side = 0; side < OP_SIDES; side++)
				op_weight_add(&totals[i].sides[side], totals[child].sides[side]);
	return totals;
}

static int widest_first(const void *first, const void *second, void *picture)
{
	const struct box *a = first, *b = second;

	return OP_COMPARE(width_of(picture, b->node), width_of(picture, a->node));
}

static void add_children(struct picture *picture, GArray *boxes, struct box parent)
{
	const struct op_flame_node *nodes = picture->flame->nodes;
	uint32_t first = boxes->len, end = parent.node + nodes[parent.node].size;
	struct box *children;

	for (uint32_t node = parent.node + 1; node < end; node += nodes[node].size) {
		struct box child = { node, parent.depth + 1, parent.start };

		if (percent_of(picture, width_of(picture, node)) >= NARROWEST_PERCENT)
			g_array_append_val(boxes, child);
	}
	children = &g_array_index(boxes, struct box, first);
	qsort_r(children, boxes->len - first, sizeof(*children), widest_first, picture);
	for (unsigned i = 1; i < boxes->len - first; i++)
		children[i].start = children[i - 1].start + width_of(picture, children[i - 1].node);
}

/* Row by row. */
static GArray *lay_out(struct picture *picture)
{
	GArray *boxes = g_array_set_size(g_array_new(false, true, sizeof(struct box)), 1);

	for (unsigned i = 0; i < boxes->len; i++)
		add_children(picture, boxes, g_array_index(boxes, struct box, i));
	return boxes;
}

static void write_text(FILE *out, const char *text)
{
	g_autoptr(GString) legal = g_string_new(NULL);
	g_autofree char *escaped = g_markup_escape_text(op_xml_make_legal(legal, text), -1);

	fputs(escaped, out);
}

static void write_cost(FILE *out, const op_profile *profile, uint64_t cost)
{
	if (op_class_is_time(profile, op_profile_class(profile, 0)))
		fprintf(out, "%.2f ms", (double)cost / (double)OP_MILLISECOND);
	else
		fprintf(out, "%" PRIu64, cost);
}

static void write_amount(FILE *out, const struct picture *picture, uint32_t node)
{
	const op_comparison *comparison = picture->flame->comparison;
	const op_profile *profile = picture->flame->profiles[OP_AFTER];
	const struct op_change *total = &picture->totals[node];

	if (!comparison) {
		fprintf(out, "%" PRIu64 " samples, ", total->sides[OP_AFTER].samples);
		write_cost(out, profile, total->sides[OP_AFTER].period);
		fprintf(out, ", %.2f%%", percent_of(picture, width_of(picture, node)));
		return;
	}
	write_cost(out, profile, total->sides[OP_BEFORE].period);
	fputs(" to ", out);
	write_cost(out, profile, total->sides[OP_AFTER].period);
	fprintf(out, isinf(op_change_percent(total)) ? ", new" : ", %+.1f%%",
		op_change_percent(total));
	if (!op_comparison_is_beyond_noise(comparison, total->sides))
		fputs(", within noise", out);
}

/* Returns how strong the colour is to be, from 0 to 1. */
static double choose_colour(const struct picture *picture, uint32_t node, const char **colour)
{
	const op_flame *flame = picture->flame;
	const struct op_frame *frame = &flame->frames.rows[flame->nodes[node].frame];
	const struct op_change *total = &picture->totals[node];

	if (!flame->comparison) {
		*colour = op_frame_kind_name(frame->kind);
		return 0.4 + g_str_hash(frame->name) % 7 / 10.0;
	}
	if (!op_comparison_is_beyond_noise(flame->comparison, total->sides)) {
		*colour = "group";
		return 1;
	}
	*colour = op_change_amount(total) > 0 ? "more" : "less";
	return MIN(1, fabs(op_change_percent(total)) / 100);
}

/* An inner svg element cuts off the text that does not fit. */
static void write_box(FILE *out, const struct picture *picture, const struct box *box)
{
	const op_flame *flame = picture->flame;
	const struct op_frame *frame = &flame->frames.rows[flame->nodes[box->node].frame];
	const char *colour;
	double strength = choose_colour(picture, box->node, &colour);

	fprintf(out,
		"<svg class=\"%s%s\" x=\"%.5f%%\" y=\"%u\" width=\"%.5f%%\" height=\"%d\"><title>",
		colour, frame->is_inlined ? " inlined" : "", percent_of(picture, box->start),
		HEAD_HEIGHT + box->depth * ROW_HEIGHT,
		percent_of(picture, width_of(picture, box->node)), ROW_HEIGHT);
	write_text(out, frame->name);
	fputs(frame->is_inlined ? " (inlined)\n" : "\n", out);
	write_amount(out, picture, box->node);
	fprintf(out,
		"</title><rect width=\"100%%\" height=\"100%%\" rx=\"3\"/>"
		"<rect width=\"100%%\" height=\"100%%\" rx=\"3\" fill-opacity=\"%.2f\"/>"
		"<text x=\"5\" y=\"13\">",
		0.4 + 0.6 * strength);
	write_text(out, frame->name);
	fputs("</text></svg>\n", out);
}

static void write_heading(FILE *out, const struct picture *picture)
{
	const op_flame *flame = picture->flame;
	const op_profile *profile = flame->profiles[OP_AFTER];
	uint64_t lost = 0;

	fputs("<text class=\"title\" x=\"8\" y=\"24\">", out);
	write_text(out, op_flame_title(flame));
	fputs("</text>\n<text class=\"facts\" x=\"8\" y=\"44\">", out);
	write_text(out, op_profile_class(profile, 0)->event_name);
	fputs(": ", out);
	write_amount(out, picture, 0);
	for (int side = flame->comparison ? OP_BEFORE : OP_AFTER; side < OP_SIDES; side++)
		lost += op_session_totals(flame->profiles[side]->session).lost;
	if (lost)
		fprintf(out, "; %" PRIu64 " samples lost", lost);
	if (flame->comparison)
		fputs(". Red costs more, blue less, and grey is within noise", out);
	if (flame->is_flat)
		fputs(". For call stacks, record with operf --callgraph", out);
	fputs(".</text>\n", out);
}

bool op_write_svg(FILE *out, op_profile *profile, const struct op_listing_options *options,
		  GError **error G_GNUC_UNUSED)
{
	g_autoptr(op_flame) flame = op_flame_new(profile, options->comparison);
	g_autofree struct op_change *totals = add_up(flame);
	struct picture picture = { flame, totals };
	g_autoptr(GArray) boxes = lay_out(&picture);
	uint32_t rows = g_array_index(boxes, struct box, boxes->len - 1).depth + 1;

	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%u\">\n"
		"<style><![CDATA[%s]]></style>\n"
		"<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n",
		HEAD_HEIGHT + (rows + 1) * ROW_HEIGHT, style);
	write_heading(out, &picture);
	for (unsigned i = 0; i < boxes->len; i++)
		write_box(out, &picture, &g_array_index(boxes, struct box, i));
	fprintf(out, "<script><![CDATA[%s]]></script>\n</svg>\n", script);
	return true;
}

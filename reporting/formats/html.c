/* One page that needs nothing else.  This writes its data, which page/model.js describes. */
#include "reporting/formats/formats.h"
#include "reporting/formats/html_source.h"

static const unsigned char style[] = {
#include "reporting/page/report.css.inc"
};
static const unsigned char body[] = {
#include "reporting/page/report.html.inc"
};
static const unsigned char script[] = {
#include "reporting/page/report.js.inc"
};

static void write_measures(op_json *json, const op_flame *flame)
{
	unsigned count = flame->comparison ? 1 : flame->measures.classes->len;

	op_json_open(json, "measures", '[');
	for (unsigned i = 0; i < count; i++) {
		g_autofree char *name = op_measure_name(&flame->measures, i);

		op_json_open(json, NULL, '{');
		op_json_string(json, "name", name);
		op_json_bool(json, "isTime",
			     op_class_is_time(flame->profiles[OP_AFTER],
					      flame->measures.classes->pdata[i]));
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

static void write_series(op_json *json, const op_flame *flame)
{
	op_json_open(json, "series", '[');
	for (uint32_t i = 0; i < flame->series.len; i++) {
		const struct op_series *series = &flame->series.rows[i];
		const struct op_task *task =
			&flame->profiles[series->side]->session->tasks.rows[series->task];

		op_json_open(json, NULL, '{');
		op_json_bool(json, "before", series->side == OP_BEFORE);
		op_json_number(json, "measure", series->measure);
		op_json_number(json, "run", task->run);
		op_json_string(json, "name", *task->name ? task->name : task->app);
		op_export_id(json, "tid", task->tid);
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

static void write_frames(op_json *json, const op_flame *flame)
{
	op_json_open(json, "frames", '[');
	for (uint32_t i = 0; i < flame->frames.len; i++) {
		const struct op_frame *frame = &flame->frames.rows[i];

		op_json_open(json, NULL, '{');
		op_json_string(json, "name", frame->name);
		op_json_string(json, "image", frame->image);
		op_json_string(json, "kind", op_frame_kind_name(frame->kind));
		if (frame->is_inlined)
			op_json_bool(json, "inlined", true);
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

static void write_tree(op_json *json, const op_flame *flame)
{
	op_json_open(json, "nodes", '[');
	for (uint32_t i = 0; i < flame->nodes->size; i++)
		op_json_numbers(json, flame->nodes[i].frame, flame->nodes[i].size);
	op_json_close(json, ']');
	op_json_open(json, "leaves", '[');
	for (uint32_t i = 0; i < flame->leaves.len; i++) {
		const struct op_flame_leaf *leaf = &flame->leaves.rows[i];

		op_json_numbers(json, leaf->node, leaf->series, leaf->weight.samples,
				leaf->weight.period);
	}
	op_json_close(json, ']');
}

static void write_data(FILE *out, const op_flame *flame)
{
	const op_profile *profile = flame->profiles[OP_AFTER];
	op_json json = { .out = out, .in_html = true };

	op_json_open(&json, NULL, '{');
	op_json_string(&json, "title", op_flame_title(flame));
	op_json_bool(&json, "flat", flame->is_flat);
	op_export_runs(&json, profile->session);
	if (flame->comparison) {
		op_json_open(&json, "baseline", '{');
		op_export_runs(&json, flame->profiles[OP_BEFORE]->session);
		op_json_real(&json, "noiseFactor", flame->comparison->noise_factor);
		op_json_number(&json, "finerSide", flame->comparison->finer_side);
		op_json_close(&json, '}');
	}
	write_measures(&json, flame);
	write_series(&json, flame);
	write_frames(&json, flame);
	write_tree(&json, flame);
	op_write_hot_source(&json, flame);
	op_json_open(&json, "warnings", '[');
	for (unsigned i = 0; i < profile->warnings->len; i++)
		op_json_string(&json, NULL, profile->warnings->pdata[i]);
	op_json_close(&json, ']');
	op_json_close(&json, '}');
}

/* As a content security policy names the only script or style that it lets in. */
static char *digest(const unsigned char *text)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	uint8_t sum[32];
	size_t size = sizeof(sum);

	g_checksum_update(checksum, text, -1);
	g_checksum_get_digest(checksum, sum, &size);
	return g_base64_encode(sum, size);
}

bool op_write_html(FILE *out, op_profile *profile, const struct op_listing_options *options,
		   GError **error G_GNUC_UNUSED)
{
	g_autofree char *style_sum = digest(style), *script_sum = digest(script);
	g_autoptr(op_flame) flame = NULL;

	/* What is inlined differs from build to build, which would hide the change in cost. */
	if (!options->comparison)
		op_profile_add_inlined(profile);
	flame = op_flame_new(profile, options->comparison);
	fprintf(out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		"style-src 'sha256-%s'; script-src 'sha256-%s'; base-uri 'none'; "
		"form-action 'none'; require-trusted-types-for 'script'\">\n"
		"<style>%s</style>\n%s<script id=\"data\" type=\"application/json\">",
		style_sum, script_sum, style, body);
	write_data(out, flame);
	fprintf(out, "</script>\n<script>%s</script>\n</html>\n", script);
	return true;
}

#include "reporting/opgprof/gmon.h"
#include "reporting/request.h"

static const struct op_program program = {
	.name = "opgprof",
	.synopsis = "[ options ] [ profile specification ]",
	.about = "Writes the samples of one binary as a file that gprof reads.",
};

static uint32_t image_of(const op_profile *profile, const struct op_selected *selected)
{
	return profile->session->sites.rows[selected->site].image;
}

static bool is_in_app(const op_profile *profile, const struct op_selected *selected)
{
	return op_context_task(profile->session, selected->context)->app == selected->app;
}

/*
 * A struct op_selected for each image and class, or for those in the programs themselves if
 * @apps_only.  Libraries are merged, so the app of each is the name of its image.
 */
static GPtrArray *list_choices(const op_profile *profile, bool apps_only)
{
	unsigned classes = profile->classes->len;
	g_autofree bool *seen = g_malloc0_n(profile->session->images.len, classes * sizeof(bool));
	GPtrArray *choices = g_ptr_array_new();

	for (unsigned i = 0; i < profile->selected->len; i++) {
		struct op_selected *selected = op_profile_selected(profile, i);
		bool *was_seen = &seen[image_of(profile, selected) * classes + selected->class];

		if (*was_seen || (apps_only && !is_in_app(profile, selected)))
			continue;
		*was_seen = true;
		g_ptr_array_add(choices, selected);
	}
	return choices;
}

static bool check_single(const op_profile *profile, const GPtrArray *choices, GError **error)
{
	const struct op_selected *first = choices->pdata[0];
	g_autoptr(GString) list = g_string_new(NULL);
	bool single = true;

	for (unsigned i = 0; i < choices->len; i++) {
		const struct op_selected *choice = choices->pdata[i];
		const struct op_class *class = op_profile_class(profile, choice->class);

		single &= choice->app == first->app && choice->class == first->class;
		g_string_append_printf(list, "\n  image:%s event:%s count:%" G_GUINT64_FORMAT,
				       choice->app, class->event_name, class->count);
	}
	return single || op_fail(error, OP_ERROR_INVALID,
				 "error: specify exactly one binary to process and give an event: "
				 "or count: specification if necessary. These have samples:%s",
				 list->str);
}

/* Of several builds of one path, it is the one that is still there. */
static bool choose(op_profile *profile, struct op_gmon_subject *subject, GError **error)
{
	g_autoptr(GPtrArray) apps = list_choices(profile, true);
	g_autoptr(GPtrArray) all = list_choices(profile, false);
	const GPtrArray *choices = apps->len ? apps : all;
	const struct op_selected *choice = choices->pdata[0];

	if (!check_single(profile, choices, error))
		return false;
	for (unsigned i = 0; i < choices->len; i++) {
		uint32_t id = image_of(profile, choices->pdata[i]);
		op_image *image = op_binaries_open(profile->binaries, id);
		const op_elf_file *file = image ? op_image_file(image) : NULL;

		if (file) {
			*subject = (struct op_gmon_subject){
				choice->class, id, gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT)
			};
			return true;
		}
	}
	return op_fail(
		error, OP_ERROR_NOT_FOUND,
		"error: gprof needs the binary that was profiled as %s; if it has moved, give "
		"--image-path.",
		choice->app);
}

static bool convert(op_request *request, const char *path, GError **error)
{
	g_autoptr(op_profile) profile = NULL;
	struct op_gmon_subject subject;
	FILE *out;

	request->options.merge = OP_MERGE_ALL;
	request->options.with_functions = true;
	request->options.evens_periods = true;
	profile = op_request_load(request, request->words, NULL, error);
	out = profile && choose(profile, &subject, error) ? op_cli_open_output(path, error) : NULL;
	if (!out)
		return false;
	op_write_gmon(out, profile, &subject, request->threshold);
	return op_cli_close_output(out, path, error);
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(op_request) request = { 0 };
	g_autofree char *output = NULL;
	const struct poptOption table[] = {
		{ "output-filename", 'o', POPT_ARG_STRING, &output, 0,
		  "write here (default: gmon.out)", "FILE" },
		POPT_TABLEEND,
	};

	if (op_request_parse(&request, &program, argc, argv, table, OP_TAKES_THRESHOLD, &error))
		convert(&request, output ? output : "gmon.out", &error);
	return op_request_finish(&request, error);
}

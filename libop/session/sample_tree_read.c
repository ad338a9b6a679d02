#include "libop/event/cpu_type.h"
#include "libop/session/jit_code.h"
#include "libop/session/sample_file.h"
#include "libop/session/sample_path.h"
#include "libop/session/sample_tree.h"
#include "libutil/error.h"
#include "libutil/tree.h"

struct reader {
	op_session *session;
	const char *dir_name;
	GPtrArray *warnings;
};

struct filter {
	op_file_visitor *visit;
	void *data;
};

static bool visit_unless_object(const char *path, int dir, const char *name, void *data,
				GError **error)
{
	const struct filter *filter = data;

	return g_str_has_suffix(name, OP_JIT_OBJECT_SUFFIX) ||
	       filter->visit(path, dir, name, filter->data, error);
}

bool op_sample_tree_walk(int dir, op_file_visitor *visit, void *data, GError **error)
{
	struct filter filter = { visit, data };

	return op_walk_files(dir, "{kern}", visit_unless_object, &filter, error) &&
	       op_walk_files(dir, "{root}", visit_unless_object, &filter, error);
}

/* Sample files do not say which recording they are from, only on what CPU it was made. */
static uint32_t find_run(op_session *session, const struct op_sample_header *header)
{
	struct op_run run = {
		.cpu_type = header->cpu_type,
		.mhz = header->cpu_speed,
		.separate_thread = true,
		.separate_cpu = true,
		.finished = true,
	};

	for (uint32_t i = 0; i < session->runs->len; i++)
		if (op_session_run(session, i)->cpu_type == run.cpu_type &&
		    op_session_run(session, i)->mhz == run.mhz)
			return i;
	return op_session_add_run(session, run);
}

static uint32_t add_context(op_session *session, const struct op_sample_path *path,
			    const struct op_sample_header *header)
{
	struct op_session_event event = {
		.name = path->event,
		.count = path->count,
		.unit_mask = path->unit_mask,
		.cpu_type = header->cpu_type,
		.code = header->event,
		.is_time = !strcmp(path->event, "cpu-clock") || !strcmp(path->event, "task-clock"),
	};
	struct op_task task = {
		.app = path->app.path,
		.run = find_run(session, header),
		.tgid = path->tgid,
		.tid = path->tid,
		.is_kernel_thread = path->app.kind == OP_IMAGE_KERNEL_PART,
	};

	return op_session_add_context(session, op_session_add_event(session, event),
				      op_session_add_task(session, task), path->cpu);
}

/* An arc file has no mtime for its callee, so the mtime is no part of an image's key here. */
static uint32_t add_image(op_session *session, struct op_session_image image, bool is_kernel,
			  uint64_t mtime)
{
	if (image.kind == OP_IMAGE_FILE && is_kernel)
		image.kind = OP_IMAGE_KERNEL_FILE;
	image.file_mtime = (int64_t)mtime;
	return op_session_add_image(session, image);
}

static void add_file(op_session *session, const struct op_sample_path *path,
		     const struct op_sample_header *header, const GArray *entries)
{
	uint32_t context = add_context(session, path, header);
	uint32_t image = add_image(session, path->image, header->is_kernel, header->mtime);
	uint32_t callee = path->callee.path ?
				  add_image(session, path->callee, header->callee_is_kernel, 0) :
				  OP_NONE;
	struct op_run_totals *totals = &op_session_run(session, find_run(session, header))->totals;

	for (unsigned i = 0; i < entries->len; i++) {
		struct op_sample_entry entry = g_array_index(entries, struct op_sample_entry, i);
		uint32_t site;

		if (!entry.samples)
			continue;
		if (callee != OP_NONE) {
			struct op_arc arc = { .context = context, .samples = entry.samples };

			arc.caller = op_session_add_site(session, image, entry.key >> 32, true);
			arc.callee =
				op_session_add_site(session, callee, (uint32_t)entry.key, false);
			op_session_count_arc(session, arc);
			continue;
		}
		site = op_session_add_site(session, image, entry.key, false);
		op_session_count(session,
				 (struct op_count){ context,
						    op_session_add_stack(session, OP_NONE, site),
						    entry.samples, entry.samples * path->count });
		totals->attributed += entry.samples;
		totals->in_kernel += header->is_kernel ? entry.samples : 0;
	}
}

static bool read_file(const char *path_text, int dir, const char *name, void *data,
		      GError **error G_GNUC_UNUSED)
{
	const struct reader *reader = data;
	g_autoptr(GError) fault = NULL;
	g_autoptr(GArray) entries = NULL;
	struct op_sample_header header;
	struct op_sample_path path;

	if (op_sample_path_parse(path_text, reader->session, &path))
		entries = op_sample_file_read(dir, name, &header, &fault);
	if (entries && op_cpu_type_by_number(header.cpu_type))
		add_file(reader->session, &path, &header, entries);
	else
		op_note(reader->warnings, "warning: %s/%s is left out: %s.", reader->dir_name,
			path_text,
			fault	? fault->message :
			entries ? "its CPU type is unknown" :
				  "it is not named like a sample file");
	return true;
}

bool op_sample_tree_read(int dir, const char *dir_name, op_session *session, GPtrArray *warnings,
			 GError **error)
{
	struct reader reader = { session, dir_name, warnings };

	return op_sample_tree_walk(dir, read_file, &reader, error);
}

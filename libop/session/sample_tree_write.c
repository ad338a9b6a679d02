#include <unistd.h>

#include "libop/session/jit_code.h"
#include "libop/session/journal.h"
#include "libop/session/old_directories.h"
#include "libop/session/sample_file.h"
#include "libop/session/sample_path.h"
#include "libop/session/sample_tree.h"
#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/parallel.h"
#include "libutil/sort.h"
#include "libutil/text.h"

/* What sample file names keep of a context. */
struct file_class {
	const char *app;
	uint32_t event, tgid, tid, cpu;
	uint32_t run, is_kernel_thread; /* not part of the key */
};

struct file {
	uint32_t class, image, callee; /* callee is OP_NONE in a flat file */
	uint32_t zero;
};

struct cell {
	uint64_t file, key;
	uint64_t samples;
};

/* The samples of one class that pass through one node of the prefix tree. */
struct subtree {
	uint32_t class, stack;
	uint64_t samples;
};

struct region {
	const char *label;
	uint64_t start, end, tgid;
	uint32_t image; /* not part of the key */
};

struct writer {
	const op_session *session;
	OP_TABLE(struct file_class) classes;
	OP_TABLE(struct file) files;
	OP_TABLE(struct cell) cells;
	uint32_t *class_of; /* each context's */
	uint32_t *filed_as; /* for each image, the one whose files take its samples, or OP_NONE */
	uint64_t *periods;
};

static void classify_contexts(struct writer *writer)
{
	const op_session *session = writer->session;

	for (uint32_t i = 0; i < session->contexts.len; i++) {
		const struct op_context *context = &session->contexts.rows[i];
		const struct op_task *task = &session->tasks.rows[context->task];
		const struct op_run *run = op_session_run(session, task->run);
		struct file_class class = {
			.app = task->app,
			.event = context->event,
			.tgid = run->separate_thread ? task->tgid : OP_ALL,
			.tid = run->separate_thread ? task->tid : OP_ALL,
			.cpu = run->separate_cpu ? context->cpu : OP_ALL,
			.run = task->run,
			.is_kernel_thread = task->is_kernel_thread,
		};

		writer->class_of[i] = op_table_intern(&writer->classes, &class);
	}
}

static void choose_builds(struct writer *writer)
{
	const op_session *session = writer->session;
	g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);

	/* Counts are in order of first arrival, so the last to name a path has its latest build. */
	for (uint32_t i = 0; i < session->images.len; i++)
		g_hash_table_insert(latest, (void *)session->images.rows[i].name,
				    &session->images.rows[i]);
	for (uint32_t i = 0; i < session->counts.len; i++) {
		uint32_t site = session->stacks.rows[session->counts.rows[i].stack].site;
		struct op_session_image *image =
			&session->images.rows[session->sites.rows[site].image];

		g_hash_table_insert(latest, (void *)image->name, image);
	}
	for (uint32_t i = 0; i < session->images.len; i++) {
		const struct op_session_image *image = &session->images.rows[i];
		const struct op_session_image *chosen = g_hash_table_lookup(latest, image->name);

		writer->filed_as[i] = chosen == image ? i : OP_NONE;
	}
}

/* Code that follows other code in a region shares its files. */
static void join_generations(struct writer *writer)
{
	OP_TABLE(struct region) regions;

	op_table_init(&regions, struct region, image);
	for (uint32_t i = 0; i < writer->session->images.len; i++) {
		const struct op_session_image *image = &writer->session->images.rows[i];
		struct region region = { image->path, image->start, image->end, image->tgid, i };

		if (image->kind == OP_IMAGE_ANONYMOUS)
			writer->filed_as[i] = op_table_get(&regions, &region)->image;
	}
	op_table_clear(&regions.base);
}

static void add_cell(struct writer *writer, struct file file, uint64_t key, uint64_t samples)
{
	struct cell cell = { op_table_intern(&writer->files, &file), key, 0 };

	op_table_get(&writer->cells, &cell)->samples += samples;
}

static void add_arc(struct writer *writer, uint32_t class, uint32_t caller, uint32_t callee,
		    uint64_t samples)
{
	const struct op_site *from = &writer->session->sites.rows[caller];
	const struct op_site *to = &writer->session->sites.rows[callee];
	struct file file = { class, writer->filed_as[from->image], writer->filed_as[to->image], 0 };

	/* Half a key has 32 bits; cutting one would credit some other function. */
	if (file.image != OP_NONE && file.callee != OP_NONE && (from->key | to->key) <= UINT32_MAX)
		add_cell(writer, file, from->key << 32 | to->key, samples);
}

static void add_counts(struct writer *writer)
{
	const op_session *session = writer->session;

	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		const struct op_stack *stack = &session->stacks.rows[count->stack];
		const struct op_site *site = &session->sites.rows[stack->site];
		struct file file = { writer->class_of[count->context],
				     writer->filed_as[site->image], OP_NONE, 0 };

		if (file.image != OP_NONE)
			add_cell(writer, file, site->key, count->samples);
	}
	for (uint32_t i = 0; i < session->arcs.len; i++) {
		const struct op_arc *arc = &session->arcs.rows[i];

		add_arc(writer, writer->class_of[arc->context], arc->caller, arc->callee,
			arc->samples);
	}
}

typedef OP_TABLE(struct subtree) subtree_table;

/* Adds @count to its own node, and whichever callers of that are not there yet. */
static void add_subtree(subtree_table *subtrees, const op_session *session, uint32_t class,
			const struct op_count *count)
{
	struct subtree node = { class, count->stack, 0 };
	uint32_t known = subtrees->len;

	op_table_get(subtrees, &node)->samples += count->samples;
	while (known < subtrees->len && session->stacks.rows[node.stack].caller != OP_NONE) {
		known = subtrees->len;
		node.stack = session->stacks.rows[node.stack].caller;
		op_table_intern(subtrees, &node);
	}
}

/* Callees have higher ids, so one pass downwards hands each node's samples on to its caller. */
static void add_stack_arcs(struct writer *writer)
{
	const op_session *session = writer->session;
	struct place {
		uint64_t stack, row;
	};
	g_autofree struct place *order = NULL;
	subtree_table subtrees;

	op_table_init(&subtrees, struct subtree, samples);
	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];

		if (session->stacks.rows[count->stack].caller != OP_NONE)
			add_subtree(&subtrees, session, writer->class_of[count->context], count);
	}
	order = g_new(struct place, subtrees.len);
	for (uint32_t i = 0; i < subtrees.len; i++)
		order[i] = (struct place){ subtrees.rows[i].stack, i };
	op_sort_by_key(order, subtrees.len, sizeof(*order));
	for (uint32_t i = subtrees.len; i-- > 0;) {
		struct subtree node = subtrees.rows[order[i].row];
		const struct op_stack *stack = &session->stacks.rows[node.stack];

		if (stack->caller == OP_NONE)
			continue;
		add_arc(writer, node.class, session->stacks.rows[stack->caller].site, stack->site,
			node.samples);
		node.stack = stack->caller;
		op_table_get(&subtrees, &node)->samples += node.samples;
	}
	op_table_clear(&subtrees.base);
}

static bool is_kernel(const struct op_session_image *image)
{
	return image->kind == OP_IMAGE_KERNEL_FILE || image->kind == OP_IMAGE_KERNEL_PART;
}

static char *describe_file(const struct writer *writer, const struct file *file,
			   struct op_sample_header *header)
{
	const op_session *session = writer->session;
	const struct file_class *class = &writer->classes.rows[file->class];
	const struct op_session_event *event = &session->events.rows[class->event];
	struct op_sample_path path = {
		.app.path = class->app,
		.app.kind = class->is_kernel_thread ? OP_IMAGE_KERNEL_PART : OP_IMAGE_FILE,
		.image = session->images.rows[file->image],
		.event = event->name,
		.count = writer->periods[class->event],
		.unit_mask = event->unit_mask,
		.tgid = class->tgid,
		.tid = class->tid,
		.cpu = class->cpu,
	};

	if (file->callee != OP_NONE)
		path.callee = session->images.rows[file->callee];
	*header = (struct op_sample_header){
		.cpu_type = event->cpu_type,
		.event = event->code,
		.unit_mask = event->unit_mask,
		.count = MIN(path.count, INT32_MAX),
		.is_kernel = is_kernel(&path.image),
		.cpu_speed = op_session_run(session, class->run)->mhz,
		.mtime = path.image.file_mtime,
		.callee_is_kernel = is_kernel(&path.callee),
		.anon_start = path.image.start,
		.callee_anon_start = path.callee.start,
	};
	return op_sample_path_format(&path);
}

/* One file on disk. */
struct output {
	char *path;
	struct op_sample_header header;
	GArray *entries; /* of struct op_sample_entry */
	struct op_file_stamp stamp;
	int top;
	GError *error;
};

static void free_output(void *data)
{
	struct output *output = data;

	g_free(output->path);
	g_array_unref(output->entries);
	g_clear_error(&output->error);
	g_free(output);
}

/* Distinct files may share a name (a clamped count, a stand-in); then one output holds them all. */
static GPtrArray *list_outputs(const struct writer *writer, int top)
{
	GPtrArray *outputs = g_ptr_array_new_with_free_func(free_output);
	g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree struct output **output_of = g_new(struct output *, writer->files.len);

	for (uint32_t i = 0; i < writer->files.len; i++) {
		struct output fresh = { .top = top };
		g_autofree char *path =
			describe_file(writer, &writer->files.rows[i], &fresh.header);

		output_of[i] = g_hash_table_lookup(by_path, path);
		if (output_of[i])
			continue;
		fresh.path = g_steal_pointer(&path);
		fresh.entries = g_array_new(false, false, sizeof(struct op_sample_entry));
		output_of[i] = g_memdup2(&fresh, sizeof(fresh));
		g_ptr_array_add(outputs, output_of[i]);
		g_hash_table_insert(by_path, fresh.path, output_of[i]);
	}
	for (uint32_t i = 0; i < writer->cells.len; i++) {
		const struct cell *cell = &writer->cells.rows[i];
		struct op_sample_entry entry = { cell->key, cell->samples };

		g_array_append_val(output_of[cell->file]->entries, entry);
	}
	return outputs;
}

static void write_output(size_t index, void *outputs)
{
	struct output *output = ((struct output **)outputs)[index];
	const struct op_sample_entry *entries = (const void *)output->entries->data;
	g_autofree char *directory = g_path_get_dirname(output->path);
	g_autoptr(GString) bytes =
		op_sample_file_encode(output->header, entries, output->entries->len);
	GError **error = &output->error;
	op_autofd dir = op_make_directory(output->top, directory, 0755, error);
	op_autofd fd = dir < 0 ? -1 : op_create_file(dir, op_base_name(output->path), 0644, error);
	struct stat status;

	if (fd < 0 || !op_write_fully(fd, bytes->str, bytes->len, output->path, error))
		return;
	if (fstat(fd, &status) || close(op_steal_fd(&fd))) {
		op_set_errno_error(error, "cannot write %s", output->path);
		return;
	}
	output->stamp.mtime = op_nanoseconds(status.st_mtim);
	output->stamp.total = op_sample_entries_total(entries, output->entries->len);
}

static bool write_files(const struct writer *writer, int dir, int old, GHashTable *stamps,
			GError **error)
{
	g_autoptr(GPtrArray) outputs = list_outputs(writer, dir);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	for (unsigned i = 0; i < outputs->len; i++)
		g_ptr_array_add(paths, ((struct output *)outputs->pdata[i])->path);
	if (old >= 0)
		op_take_old_directories(dir, old, paths);
	op_run_in_parallel(outputs->len, write_output, outputs->pdata);
	for (unsigned i = 0; i < outputs->len; i++) {
		struct output *output = outputs->pdata[i];

		if (output->error) {
			g_propagate_error(error, g_steal_pointer(&output->error));
			return false;
		}
		g_hash_table_insert(stamps, g_steal_pointer(&output->path),
				    g_memdup2(&output->stamp, sizeof(output->stamp)));
	}
	return true;
}

bool op_sample_tree_write(int dir, int old, const op_session *session, GHashTable *stamps,
			  GError **error)
{
	g_autofree uint32_t *class_of = g_new(uint32_t, session->contexts.len);
	g_autofree uint32_t *filed_as = g_new(uint32_t, session->images.len);
	g_autofree uint64_t *periods = op_session_periods(session);
	struct writer writer = {
		.session = session, .class_of = class_of, .filed_as = filed_as, .periods = periods
	};
	bool ok;

	op_table_init(&writer.classes, struct file_class, run);
	op_table_init_set(&writer.files, struct file);
	op_table_init(&writer.cells, struct cell, samples);
	classify_contexts(&writer);
	choose_builds(&writer);
	join_generations(&writer);
	add_counts(&writer);
	add_stack_arcs(&writer);
	ok = write_files(&writer, dir, old, stamps, error) &&
	     op_jit_objects_write(dir, session, error);
	op_table_clear(&writer.classes.base);
	op_table_clear(&writer.files.base);
	op_table_clear(&writer.cells.base);
	return ok;
}

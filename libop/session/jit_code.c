#include "libop/session/jit_code.h"

#include <fcntl.h>
#include <unistd.h>

#include "libop/image/jit_body.h"
#include "libop/image/jit_object.h"
#include "libop/image/lines.h"
#include "libop/session/sample_path.h"
#include "libop/session/sample_tree.h"
#include "libutil/error.h"
#include "libutil/tree.h"

/* What one walk of the sample files needs. */
struct walk {
	op_session *session;
	const char *dir_name;
	GPtrArray *warnings;
	GHashTable *processes; /* by tgid */
};

uint32_t op_session_add_jit_image(op_session *session, uint32_t tgid, int64_t birth,
				  uint32_t generation)
{
	return op_session_add_image(session, (struct op_session_image){
						     .path = OP_JIT_LABEL,
						     .mtime = birth,
						     .tgid = tgid,
						     .generation = generation,
						     .kind = OP_IMAGE_ANONYMOUS,
						     .naming = OP_NAMED_FULLY,
					     });
}

static struct op_jit_function function_of(const op_session *session, uint32_t id)
{
	const struct op_session_symbol *symbol = &session->symbols.rows[id];

	return (struct op_jit_function){ .address = symbol->address,
					 .size = symbol->size,
					 .name = symbol->name };
}

static struct op_cursor bytes_of(const struct op_session_body *body)
{
	return op_cursor_over(body->bytes, body->size, false);
}

static GHashTable *new_lists(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

static void add_to_list(GHashTable *lists, uint32_t id, struct op_jit_function function)
{
	GArray *list = g_hash_table_lookup(lists, GUINT_TO_POINTER(id));

	if (!list) {
		list = g_array_new(false, false, sizeof(function));
		g_hash_table_insert(lists, GUINT_TO_POINTER(id), list);
	}
	g_array_append_val(list, function);
}

GHashTable *op_jit_functions_by_image(const op_session *session)
{
	GHashTable *images = new_lists();

	for (uint32_t i = 0; i < session->bodies.len; i++) {
		const struct op_session_body *body = &session->bodies.rows[i];
		struct op_jit_function function = function_of(session, body->symbol);

		function.body = bytes_of(body);
		add_to_list(images, session->symbols.rows[body->symbol].image, function);
	}
	return images;
}

op_image *op_jit_image_new(GArray *functions)
{
	GString *object = functions ? op_jit_object_encode(functions) : NULL;
	size_t size;

	if (!object)
		return NULL;
	size = object->len;
	return op_image_new(
		op_elf_file_from_memory(g_string_free(object, false), size, "generated code"),
		OP_KEYS_ADDRESS, NULL);
}

/* A table from the id of each process that has symbols to its functions. */
static GHashTable *list_functions(const op_session *session)
{
	GHashTable *processes = new_lists();
	g_autofree struct op_jit_function *all =
		g_new(struct op_jit_function, session->symbols.len);

	for (uint32_t i = 0; i < session->symbols.len; i++)
		all[i] = function_of(session, i);
	for (uint32_t i = 0; i < session->bodies.len; i++)
		all[session->bodies.rows[i].symbol].body = bytes_of(&session->bodies.rows[i]);
	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		uint32_t symbol = op_stack_site(session, count->stack)->symbol;

		if (symbol != OP_NONE)
			all[symbol].weight += count->samples;
	}
	for (uint32_t i = 0; i < session->symbols.len; i++) {
		const struct op_session_image *image =
			&session->images.rows[session->symbols.rows[i].image];

		if (op_image_has_jit_symbols(image))
			add_to_list(processes, image->tgid, all[i]);
	}
	return processes;
}

static bool may_be_generated(const struct op_session_image *image)
{
	return image->kind == OP_IMAGE_ANONYMOUS && image->tgid && op_label_allows_jit(image->path);
}

uint64_t op_jit_unnamed_samples(const op_session *session)
{
	uint64_t samples = 0;

	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		const struct op_site *site = op_stack_site(session, count->stack);
		uint32_t task = session->contexts.rows[count->context].task;

		if (site->symbol == OP_NONE &&
		    may_be_generated(&session->images.rows[site->image]) &&
		    session->tasks.rows[task].run + 1 == session->runs->len)
			samples += count->samples;
	}
	return samples;
}

static bool any_may_be_generated(const op_session *session)
{
	for (uint32_t i = 0; i < session->images.len; i++)
		if (may_be_generated(&session->images.rows[i]))
			return true;
	return false;
}

/* The place of the object that goes with the flat sample file at @path; NULL if none could. */
static char *object_beside(const char *path, uint32_t *tgid)
{
	g_autoptr(op_session) strings = strstr(path, "/{anon:") ? op_session_new() : NULL;
	struct op_sample_path parsed;

	if (!strings || !op_sample_path_parse(path, strings, &parsed) || parsed.callee.path ||
	    !may_be_generated(&parsed.image))
		return NULL;
	*tgid = parsed.image.tgid;
	return g_strdup_printf("../%u" OP_JIT_OBJECT_SUFFIX, *tgid);
}

static bool write_object(const char *path, int dir, const char *name G_GNUC_UNUSED, void *processes,
			 GError **error)
{
	uint32_t tgid = 0;
	g_autofree char *place = object_beside(path, &tgid);
	GArray *functions = place ? g_hash_table_lookup(processes, GUINT_TO_POINTER(tgid)) : NULL;
	g_autoptr(GString) object = NULL;

	if (!functions || !faccessat(dir, place, F_OK, 0))
		return true;
	object = op_jit_object_encode(functions);
	return op_replace_file(dir, place, object->str, object->len, 0644, error);
}

bool op_jit_objects_write(int dir, const op_session *session, GError **error)
{
	g_autoptr(GHashTable) processes =
		any_may_be_generated(session) ? list_functions(session) : NULL;

	return !processes || !g_hash_table_size(processes) ||
	       op_sample_tree_walk(dir, write_object, processes, error);
}

static GString *read_code(const op_elf_file *file, const struct op_symbol *symbol)
{
	size_t available;
	const void *code = op_elf_code(file, symbol->address, &available);

	return code && symbol->size <= available ? op_jit_body_new(code, symbol->size) :
						   op_jit_body_new(NULL, 0);
}

static GString *read_body(const op_image *object, op_lines *lines, const struct op_symbol *symbol)
{
	GString *body = read_code(op_image_file(object), symbol);
	struct op_source_line last = { 0 };

	for (uint64_t offset = 0; lines && offset < symbol->size; offset++) {
		struct op_source_line here = op_lines_find(lines, symbol->address + offset);

		if (!here.file || (here.file == last.file && here.line == last.line))
			continue;
		op_jit_body_add_line(body, (struct op_jit_line){ offset, here.line, here.file },
				     last.file);
		last = here;
	}
	return body;
}

/* Takes in all that is needed of @object, which --append will replace. */
static void name_sites(op_session *session, uint32_t tgid, op_image *object)
{
	uint32_t holder = op_session_add_jit_image(session, tgid, 0, 0);
	g_autoptr(op_lines) lines = op_lines_open(object);

	for (uint32_t i = 0; i < session->sites.len; i++) {
		struct op_site *site = &session->sites.rows[i];
		const struct op_session_image *region = &session->images.rows[site->image];
		uint32_t known = session->symbols.len;
		g_autoptr(GString) body = NULL;
		struct op_symbol found;

		if (!may_be_generated(region) || region->tgid != tgid ||
		    region->naming != OP_NAMED_NOT_YET ||
		    !op_image_find_symbol(object, region->start + site->key - site->is_return,
					  &found))
			continue;
		site->address = region->start + site->key;
		site->symbol = op_session_add_symbol(
			session, (struct op_session_symbol){ found.name, found.address, holder,
							     found.size });
		if (site->symbol != known)
			continue;
		body = read_body(object, lines, &found);
		op_session_add_body(session, site->symbol, body->str, body->len);
	}
}

static bool read_object(const char *path, int dir, const char *name, void *data,
			GError **error G_GNUC_UNUSED)
{
	const struct walk *walk = data;
	char *suffix;
	uint32_t tgid = g_ascii_strtoull(name, &suffix, 10);
	g_autofree char *whole_path = NULL;
	g_autoptr(GError) fault = NULL;
	g_autoptr(op_image) object = NULL;

	if (suffix == name || strcmp(suffix, OP_JIT_OBJECT_SUFFIX) != 0)
		return true;
	whole_path = g_build_filename(walk->dir_name, path, NULL);
	if (!g_hash_table_contains(walk->processes, GUINT_TO_POINTER(tgid))) {
		int fd = op_open_regular(dir, name, &fault);

		object = op_image_new(
			fd < 0 ? NULL : op_elf_file_adopt(fd, whole_path, OP_ELF_MAP, &fault),
			OP_KEYS_ADDRESS, NULL);
		if (!object) {
			op_note(walk->warnings, "warning: %s.", fault->message);
			return true;
		}
		name_sites(walk->session, tgid, object);
	}
	g_hash_table_insert(walk->processes, GUINT_TO_POINTER(tgid), g_steal_pointer(&whole_path));
	return true;
}

void op_jit_objects_read(int dir, const char *dir_name, op_session *session, GPtrArray *warnings)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	struct walk walk = { session, dir_name, warnings, names };

	for (uint32_t i = 0; i < session->images.len; i++) {
		const struct op_session_image *image = &session->images.rows[i];

		if (op_image_has_jit_symbols(image))
			g_hash_table_insert(
				names, GUINT_TO_POINTER(image->tgid),
				g_strdup_printf("%u" OP_JIT_OBJECT_SUFFIX, image->tgid));
	}
	if (any_may_be_generated(session))
		op_walk_files(dir, "{root}", read_object, &walk, NULL);
	for (uint32_t i = 0; i < session->images.len; i++) {
		struct op_session_image *image = &session->images.rows[i];
		const char *name = g_hash_table_lookup(names, GUINT_TO_POINTER(image->tgid));

		if (name && may_be_generated(image))
			image->name = op_session_intern(session, name);
	}
}

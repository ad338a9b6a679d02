/* The function of each site: its name, its line, and whether the filters want it. */
#include "libop/profile/private.h"
#include "libop/session/jit_code.h"
#include "libutil/text.h"

struct method {
	const char *image, *name;
	uint32_t function; /* not part of the key */
};

/* Callers count too: a call graph shows them even where only their callees are selected. */
bool *op_profile_images_in_use(const op_profile *profile)
{
	const op_session *session = profile->session;
	bool *wanted = g_new0(bool, session->images.len);
	g_autofree bool *on_stack = g_new0(bool, session->stacks.len);

	for (unsigned i = 0; i < profile->selected->len; i++)
		on_stack[op_profile_selected(profile, i)->stack] = true;
	for (uint32_t i = 0; profile->options.with_callers && i < session->counts.len; i++)
		on_stack[session->counts.rows[i].stack] |=
			profile->class_of[session->counts.rows[i].context] != OP_NONE;
	for (uint32_t i = session->stacks.len; i-- > 0;) {
		const struct op_stack *stack = &session->stacks.rows[i];

		wanted[session->sites.rows[stack->site].image] |= on_stack[i];
		if (stack->caller != OP_NONE)
			on_stack[stack->caller] |= on_stack[i];
	}
	for (uint32_t i = 0; i < session->arcs.len; i++) {
		wanted[session->sites.rows[session->arcs.rows[i].caller].image] = true;
		wanted[session->sites.rows[session->arcs.rows[i].callee].image] = true;
	}
	return wanted;
}

static uint32_t rest_of_image(op_profile *profile, GHashTable *known, uint32_t image)
{
	struct op_function rest = { .name = op_profile_image(profile, image)->name,
				    .image = image };
	uint32_t after = GPOINTER_TO_UINT(g_hash_table_lookup(known, rest.name));

	if (!after) {
		after = g_array_append_val(profile->functions, rest)->len;
		g_hash_table_insert(known, (void *)rest.name, GUINT_TO_POINTER(after));
	}
	return after - 1;
}

void op_profile_join_compilations(op_profile *profile)
{
	const op_session *session = profile->session;
	OP_TABLE(struct method) methods;

	op_table_init(&methods, struct method, function);
	for (uint32_t i = 0; i < session->sites.len; i++) {
		const struct op_function *function =
			op_profile_function(profile, profile->function_of[i]);
		const struct op_session_image *image = op_profile_image(profile, function->image);
		struct method method = { image->name, function->name, profile->function_of[i] };

		if (op_image_has_jit_symbols(image))
			profile->function_of[i] = op_table_get(&methods, &method)->function;
	}
	op_table_clear(&methods.base);
}

/* The id of a symbol is also that of its function. */
void op_profile_list_functions(op_profile *profile)
{
	const op_session *session = profile->session;
	g_autoptr(GHashTable) rests = g_hash_table_new(NULL, NULL);

	for (uint32_t i = 0; i < session->symbols.len; i++) {
		const struct op_session_symbol *symbol = &session->symbols.rows[i];
		struct op_function function = {
			.name = symbol->name,
			.address = symbol->address,
			.size = symbol->size,
			.image = symbol->image,
			.is_symbol = true,
		};

		g_array_append_val(profile->functions, function);
	}
	profile->function_of = g_new(uint32_t, session->sites.len);
	for (uint32_t i = 0; i < session->sites.len; i++) {
		const struct op_site *site = &session->sites.rows[i];

		profile->function_of[i] = site->symbol == OP_NONE ?
						  rest_of_image(profile, rests, site->image) :
						  site->symbol;
	}
}

static char *readable_name(const struct op_function *function, enum op_demangling demangling)
{
	g_autofree char *demangled = op_readable_name(function->name, demangling);
	const char *name = demangled ? demangled : function->name;
	struct op_source_line call = function->call_site;

	if (!function->is_inlined)
		return g_steal_pointer(&demangled);
	if (!call.file)
		return g_strconcat(name, " (inlined)", NULL);
	return g_strdup_printf("%s (inlined at %s:%u)", name, op_base_name(call.file), call.line);
}

const char *op_function_name(op_profile *profile, uint32_t id)
{
	struct op_function *function = op_profile_function(profile, id);

	if (!function->demangled && function->is_symbol)
		function->readable = readable_name(function, profile->options.demangling);
	function->demangled = true;
	return function->readable ? function->readable : function->name;
}

/* NAME@VERSION and NAME@@VERSION answer to NAME, but the stub NAME@plt does not. */
static bool has_name(GStrv list, const char *name)
{
	const char *version = g_str_has_suffix(name, "@plt") ? NULL : strchr(name, '@');
	g_autofree char *bare = version ? g_strndup(name, version - name) : NULL;

	return g_strv_contains((const char *const *)list, name) ||
	       (bare && g_strv_contains((const char *const *)list, bare));
}

static bool is_listed(op_profile *profile, uint32_t id, GStrv list)
{
	const char *stored = op_profile_function(profile, id)->name;

	if (has_name(list, stored) || has_name(list, op_function_name(profile, id)))
		return true;
	for (int style = OP_DEMANGLE_NORMAL; style <= OP_DEMANGLE_SMART; style++) {
		g_autofree char *readable = op_demangle(stored, style);

		if (!readable)
			break;
		if (has_name(list, readable))
			return true;
	}
	return false;
}

bool op_function_is_wanted(op_profile *profile, uint32_t id)
{
	struct op_function *function = op_profile_function(profile, id);
	GStrv included = profile->options.include_symbols,
	      excluded = profile->options.exclude_symbols;

	if (!function->filtered)
		function->wanted = (!included || !*included || is_listed(profile, id, included)) &&
				   (!excluded || !*excluded || !is_listed(profile, id, excluded));
	function->filtered = true;
	return function->wanted;
}

struct op_source_line op_function_line(op_profile *profile, uint32_t id)
{
	const struct op_function *function = op_profile_function(profile, id);

	if (!function->is_symbol)
		return (struct op_source_line){ 0 };
	if (function->is_inlined)
		return op_site_line(profile, function->first_site);
	return op_binaries_line(profile->binaries, function->image, function->address);
}

struct op_source_line op_site_line(op_profile *profile, uint32_t id)
{
	const struct op_site *site = &profile->session->sites.rows[id];
	struct op_site inner = *site;

	if (inner.inlined_frames--) {
		uint32_t callee =
			profile->function_of[op_table_find(&profile->session->sites, &inner)];

		return op_profile_function(profile, callee)->call_site;
	}
	return op_binaries_line(profile->binaries, op_site_code(profile->session, site),
				op_site_running_address(site));
}

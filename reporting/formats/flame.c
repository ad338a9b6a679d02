#include "reporting/formats/flame.h"

#include "libutil/text.h"

#define ROOT 0

struct branch {
	uint32_t parent, frame;
	uint32_t first_child; /* or ROOT */
};

/* Most branches are an only child, and need no slot in a hash table. */
struct later_child {
	uint32_t parent, frame;
	/* The key ends here. */
	uint32_t branch;
};

/* Where a stack ended the last time, which holds as long as it starts from the same @top. */
struct known_stack {
	uint32_t top, branch;
};

struct builder {
	op_flame *flame;
	GArray *branches;
	OP_TABLE(struct later_child) later_children;
	bool by_app;
	/* Of the side that is being added: */
	enum op_side side;
	op_profile *profile;
	GHashTable *apps;
	struct known_stack *known;
	GArray *unknown;
};

const char *op_frame_kind_name(enum op_frame_kind kind)
{
	static const char *const names[] = { "group", "program", "library", "kernel", "generated" };

	return names[kind];
}

const char *op_flame_title(const op_flame *flame)
{
	const op_profile *profile = flame->profiles[OP_AFTER];
	const struct op_class *class = op_profile_class(profile, 0);
	const char *command = op_session_run(profile->session, class->run)->command;

	return *command ? command : class->app ? class->app : "Several programs";
}

static uint32_t add_frame(op_flame *flame, struct op_frame frame)
{
	frame.name = g_string_chunk_insert_const(flame->strings, frame.name);
	frame.image = g_string_chunk_insert_const(flame->strings, frame.image);
	return op_table_intern(&flame->frames, &frame);
}

static uint32_t add_branch(struct builder *builder, uint32_t parent, uint32_t frame)
{
	struct branch *branches = (struct branch *)builder->branches->data;
	struct branch fresh = { parent, frame, ROOT };
	struct later_child later = { parent, frame, builder->branches->len };
	uint32_t id = branches[parent].first_child;

	if (id == ROOT)
		id = branches[parent].first_child = builder->branches->len;
	else if (branches[id].frame != frame)
		id = op_table_get(&builder->later_children, &later)->branch;
	if (id == builder->branches->len)
		g_array_append_val(builder->branches, fresh);
	return id;
}

static uint32_t add_group_frame(op_flame *flame, const char *name)
{
	return add_frame(flame, (struct op_frame){ name, "", OP_NONE, false, OP_FRAME_GROUP });
}

static uint32_t add_group(struct builder *builder, uint32_t parent, const char *name)
{
	return add_branch(builder, parent, add_group_frame(builder->flame, name));
}

static enum op_frame_kind kind_of(const struct builder *builder,
				  const struct op_session_image *image)
{
	if (image->kind == OP_IMAGE_FILE)
		return g_hash_table_contains(builder->apps, image->name) ? OP_FRAME_PROGRAM :
									   OP_FRAME_LIBRARY;
	if (image->kind != OP_IMAGE_ANONYMOUS)
		return OP_FRAME_KERNEL;
	return *image->path == '[' ? OP_FRAME_LIBRARY : OP_FRAME_GENERATED;
}

static uint32_t describe_function(const struct builder *builder, uint32_t id)
{
	const op_comparison *comparison = builder->flame->comparison;
	op_profile *profile = builder->profile;
	const struct op_function *function = op_profile_function(profile, id);
	const struct op_session_image *image = op_profile_image(profile, function->image);
	struct op_frame frame = { .image = op_base_name(image->path),
				  .function = OP_NONE,
				  .is_inlined = function->is_inlined,
				  .kind = kind_of(builder, image) };
	g_autofree char *name = NULL;

	if (comparison) {
		const struct op_change *change =
			&comparison->changes.rows[comparison->change_of[builder->side][id]];

		frame.name = change->name;
		frame.image = change->image;
	} else if (function->is_inlined) {
		name = op_demangle(function->name, profile->options.demangling);
		frame.name = name ? name : function->name;
	} else if (function->is_symbol) {
		frame.name = op_function_name(profile, id);
		frame.function = id;
	}
	if (!function->is_symbol)
		frame.name = name =
			g_strdup_printf(*frame.image == '[' ? "%s" : "[%s]", frame.image);
	return add_frame(builder->flame, frame);
}

static uint32_t add_call(struct builder *builder, uint32_t top, uint32_t caller, uint32_t site)
{
	op_flame *flame = builder->flame;
	uint32_t function = builder->profile->function_of[site];
	uint32_t *frame = &flame->frame_of[function];

	if (*frame == OP_NONE)
		*frame = describe_function(builder, function);
	if (flame->is_flat && !flame->frames.rows[*frame].is_inlined)
		caller = add_group(builder, top, flame->frames.rows[*frame].image);
	return add_branch(builder, caller, *frame);
}

static uint32_t add_stack(struct builder *builder, uint32_t top, uint32_t stack)
{
	const struct op_stack *stacks = builder->profile->session->stacks.rows;
	uint32_t branch;

	for (; stack != OP_NONE && builder->known[stack].top != top; stack = stacks[stack].caller)
		g_array_append_val(builder->unknown, stack);
	branch = stack == OP_NONE ? top : builder->known[stack].branch;
	for (unsigned i = builder->unknown->len; i-- > 0;) {
		stack = g_array_index(builder->unknown, uint32_t, i);
		branch = add_call(builder, top, branch, stacks[stack].site);
		builder->known[stack] = (struct known_stack){ top, branch };
	}
	g_array_set_size(builder->unknown, 0);
	return branch;
}

static uint32_t add_samples(struct builder *builder, const struct op_selected *selected)
{
	op_flame *flame = builder->flame;
	uint32_t top =
		builder->by_app ? add_group(builder, ROOT, op_base_name(selected->app)) : ROOT;
	struct op_series series = {
		.side = builder->side,
		.measure = flame->comparison ? 0 : flame->measures.of_class[selected->class],
		.task = builder->profile->session->contexts.rows[selected->context].task,
	};
	struct op_flame_leaf key = { .node = add_stack(builder, top, selected->stack),
				     .series = op_table_intern(&flame->series, &series) };

	op_weight_add(&op_table_get(&flame->leaves, &key)->weight, op_selected_weight(selected));
	return key.series;
}

/* @count + 1 objects of @size whose ids are all OP_NONE. */
static void *new_unset(size_t count, size_t size)
{
	return memset(g_malloc_n(count + 1, size), 0xff, (count + 1) * size);
}

static void add_side(struct builder *builder, enum op_side side)
{
	op_flame *flame = builder->flame;
	op_profile *profile = flame->profiles[side];
	const op_session *session = profile->session;

	builder->side = side;
	builder->profile = profile;
	builder->known = new_unset(session->stacks.len, sizeof(*builder->known));
	builder->apps = g_hash_table_new(NULL, NULL);
	for (uint32_t i = 0; i < session->tasks.len; i++)
		g_hash_table_add(builder->apps, (void *)session->tasks.rows[i].app);
	g_free(flame->frame_of);
	flame->frame_of = new_unset(profile->functions->len, sizeof(uint32_t));
	flame->series_of = g_renew(uint32_t, flame->series_of, profile->selected->len);
	for (unsigned i = 0; i < profile->selected->len; i++)
		flame->series_of[i] = add_samples(builder, op_profile_selected(profile, i));
	g_hash_table_unref(builder->apps);
	g_free(builder->known);
}

/* Being inlined is not being called. */
static bool has_stacks(const op_profile *profile)
{
	for (uint32_t i = 0; i < profile->session->stacks.len; i++) {
		const struct op_stack *stack = &profile->session->stacks.rows[i];

		if (stack->caller != OP_NONE &&
		    !op_profile_function(profile, profile->function_of[stack->site])->is_inlined)
			return true;
	}
	return false;
}

static bool has_several_apps(const op_profile *profile)
{
	for (unsigned i = 1; i < profile->selected->len; i++)
		if (op_profile_selected(profile, i)->app != op_profile_selected(profile, 0)->app)
			return true;
	return false;
}

/* A branch comes after its parent, so sizes add up backwards and places are dealt out forwards. */
static void put_in_order(op_flame *flame, const struct branch *branches, uint32_t count)
{
	g_autofree uint32_t *below = g_new0(uint32_t, count), *place = g_new0(uint32_t, count);

	for (uint32_t i = count - 1; i != ROOT; i--)
		below[branches[i].parent] += below[i] + 1;
	flame->nodes = g_new(struct op_flame_node, count);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t parent = branches[i].parent;

		if (i != ROOT) {
			below[parent] -= below[i] + 1;
			place[i] = place[parent] + 1 + below[parent];
		}
		flame->nodes[place[i]] = (struct op_flame_node){ branches[i].frame, below[i] + 1 };
	}
	for (uint32_t i = 0; i < flame->leaves.len; i++)
		flame->leaves.rows[i].node = place[flame->leaves.rows[i].node];
}

op_flame *op_flame_new(op_profile *profile, const op_comparison *comparison)
{
	op_flame *flame = g_new0(op_flame, 1);
	g_autoptr(GArray) unknown = g_array_new(false, false, sizeof(uint32_t));
	g_autoptr(GArray) branches = g_array_new(false, false, sizeof(struct branch));
	struct builder builder = { .flame = flame, .branches = branches, .unknown = unknown };
	int first = comparison ? OP_BEFORE : OP_AFTER;

	flame->profiles[OP_BEFORE] = comparison ? comparison->profiles[OP_BEFORE] : NULL;
	flame->profiles[OP_AFTER] = profile;
	flame->comparison = comparison;
	flame->strings = g_string_chunk_new(BUFSIZ);
	op_measures_init(&flame->measures, profile);
	op_table_init(&flame->frames, struct op_frame, kind);
	op_table_init_set(&flame->series, struct op_series);
	op_table_init(&flame->leaves, struct op_flame_leaf, weight);
	op_table_init(&builder.later_children, struct later_child, branch);
	g_array_append_vals(branches, &(struct branch){ .frame = add_group_frame(flame, "all") },
			    1);
	for (int side = first; side < OP_SIDES; side++) {
		flame->is_flat |= !has_stacks(flame->profiles[side]);
		builder.by_app |= has_several_apps(flame->profiles[side]);
	}
	for (int side = first; side < OP_SIDES; side++)
		add_side(&builder, side);
	put_in_order(flame, (struct branch *)branches->data, branches->len);
	op_table_clear(&builder.later_children.base);
	return flame;
}

void op_flame_free(op_flame *flame)
{
	op_measures_clear(&flame->measures);
	op_table_clear(&flame->frames.base);
	op_table_clear(&flame->series.base);
	op_table_clear(&flame->leaves.base);
	g_string_chunk_free(flame->strings);
	g_free(flame->nodes);
	g_free(flame->frame_of);
	g_free(flame->series_of);
	g_free(flame);
}

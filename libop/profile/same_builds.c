#include "libop/profile/same_builds.h"

struct build {
	struct op_build_id id;
	uint64_t kind;
	uint32_t image;
};

struct op_same_builds {
	const op_session *sum;
	uint32_t indexed; /* images of the sum */
	OP_TABLE(struct build) first;
};

op_same_builds *op_same_builds_new(const op_session *sum)
{
	op_same_builds *builds = g_new0(op_same_builds, 1);

	builds->sum = sum;
	op_table_init(&builds->first, struct build, image);
	return builds;
}

void op_same_builds_free(op_same_builds *builds)
{
	op_table_clear(&builds->first.base);
	g_free(builds);
}

static void catch_up(op_same_builds *builds)
{
	for (; builds->indexed < builds->sum->images.len; builds->indexed++) {
		const struct op_session_image *image = &builds->sum->images.rows[builds->indexed];
		struct build build = { image->build_id, image->kind, builds->indexed };

		if (image->build_id.size)
			op_table_intern(&builds->first, &build);
	}
}

void op_same_builds_rename(op_same_builds *builds, op_session *next)
{
	g_autoptr(GHashTable) renamed = g_hash_table_new(NULL, NULL);

	catch_up(builds);
	for (uint32_t i = 0; i < next->images.len; i++) {
		struct op_session_image *image = &next->images.rows[i];
		struct build key = { image->build_id, image->kind, 0 };
		uint32_t found = op_table_find(&builds->first, &key);
		struct op_session_image known;

		if (found == OP_NONE)
			continue;
		known = builds->sum->images.rows[builds->first.rows[found].image];
		g_hash_table_insert(renamed, (void *)image->path, (void *)known.path);
		known.naming = image->naming;
		*image = known;
	}
	for (uint32_t i = 0; i < next->tasks.len; i++) {
		const char *app = g_hash_table_lookup(renamed, next->tasks.rows[i].app);

		if (app)
			next->tasks.rows[i].app = app;
	}
}

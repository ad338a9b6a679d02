#include "libop/profile/extract.h"

#include "libop/profile/private.h"
#include "libop/session/merge.h"

static bool comes_from(const op_session *session, uint32_t context, const char *origin)
{
	return !strcmp(op_context_run(session, context)->origin, origin);
}

op_session *op_profile_extract(const op_profile *profile, const char *origin)
{
	const op_session *session = profile->session;
	g_autofree bool *counts = g_new0(bool, session->counts.len);
	g_autofree bool *arcs = g_new0(bool, session->arcs.len);
	op_session *part = op_session_new();

	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		struct op_count key = { .context = selected->context, .stack = selected->stack };

		counts[op_table_find(&session->counts, &key)] =
			comes_from(session, selected->context, origin);
	}
	for (uint32_t i = 0; i < session->arcs.len; i++) {
		const struct op_arc *arc = &session->arcs.rows[i];

		arcs[i] = profile->class_of[arc->context] != OP_NONE &&
			  comes_from(session, arc->context, origin) &&
			  op_profile_app(profile, arc->context,
					 session->sites.rows[arc->caller].image);
	}
	op_session_merge_part(part, session, &(struct op_session_part){ counts, arcs });
	return part;
}

bool *op_profile_selected_images(const op_profile *profile)
{
	g_autofree bool *in_use = op_profile_images_in_use(profile);
	g_autoptr(GHashTable) apps = g_hash_table_new(NULL, NULL);
	bool *images = g_new0(bool, profile->session->images.len);

	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);

		if (!g_hash_table_add(apps, (void *)selected->app))
			continue;
		for (uint32_t id = 0; id < profile->session->images.len; id++)
			images[id] = images[id] ||
				     (in_use[id] && op_profile_app(profile, selected->context, id));
	}
	return images;
}

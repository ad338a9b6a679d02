#include "libop/image/frame_rule.h"

#include <glib.h>
#include <string.h>

struct op_frame_rule *op_frame_rule_new(const struct op_frame_rule *head,
					const struct op_cfi_place *places)
{
	size_t size = sizeof(*head) + head->count * sizeof(*places);
	struct op_frame_rule *rule;
	uint8_t *room;

	for (unsigned i = 0; i < head->count; i++)
		size += places[i].expression_size;
	rule = g_malloc(size);
	*rule = *head;
	room = (uint8_t *)&rule->places[head->count];
	for (unsigned i = 0; i < head->count; i++) {
		rule->places[i] = places[i];
		if (!places[i].expression)
			continue;
		rule->places[i].expression =
			memcpy(room, places[i].expression, places[i].expression_size);
		room += places[i].expression_size;
	}
	return rule;
}

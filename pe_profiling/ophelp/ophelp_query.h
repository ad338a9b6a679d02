/* ophelp's short answers, which scripts read.  Each prints on standard output. */
#pragma once

#include "libop/event/resolver.h"

struct ophelp_query {
	op_resolver *resolver;
	enum op_event_use use;
	char **words; /* names or specifications; at least one, except for the default event */
};

typedef bool ophelp_query_answer(const struct ophelp_query *query, GError **error);

ophelp_query_answer ophelp_print_code, ophelp_print_default_event, ophelp_print_counters,
	ophelp_print_unit_mask, ophelp_print_resolved_mask, ophelp_print_encodings;

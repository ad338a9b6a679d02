/* ophelp's short answers, which scripts read.  Each prints on standard output. */
#pragma once

#include "libop/event/event.h"

struct op_query {
	op_resolver *resolver;
	enum op_event_use use;
	char **words; /* names or specifications; at least one, except for the default event */
};

typedef bool op_query_answer(const struct op_query *query, GError **error);

op_query_answer op_print_code, op_print_default_event, op_print_counters, op_print_unit_mask,
	op_print_resolved_mask, op_print_encodings;

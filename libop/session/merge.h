/* Adds one session to another. */
#pragma once

#include "libop/session/session.h"

void op_session_merge(op_session *session, const op_session *other);

/* Some of the samples of a session. */
struct op_session_part {
	const bool *counts, *arcs; /* for each row, whether it is taken */
};

/* Adds only that @part of @other, or all for NULL, and the rows that it refers to. */
void op_session_merge_part(op_session *session, const op_session *other,
			   const struct op_session_part *part);

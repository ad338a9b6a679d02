/* Some of the samples of a session. */
#pragma once

#include "libop/session/session.h"

struct op_session_part {
	const bool *counts, *arcs; /* for each row, whether it is taken */
};

/* Adds to @session that @part of @other, or all for NULL, and only the rows that it refers to. */
void op_session_merge_part(op_session *session, const op_session *other,
			   const struct op_session_part *part);

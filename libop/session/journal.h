/* The journal: a whole session, as a file that only grows.  See doc/formats.md. */
#pragma once

#include "libop/session/session.h"

#define OP_JOURNAL_DIRECTORY "reprofile"
#define OP_JOURNAL_NAME "journal"
#define OP_JOURNAL_PATH OP_JOURNAL_DIRECTORY "/" OP_JOURNAL_NAME

/* A sample file as we left it, by which to tell whether OProfile has added to it since. */
struct op_file_stamp {
	int64_t mtime; /* nanoseconds */
	uint64_t total;
};

/* A table from the path of a sample file to its struct op_file_stamp. */
GHashTable *op_file_stamps_new(void);

typedef struct op_journal op_journal;

/*
 * Puts all of @session in a new journal in the session directory @dir, replacing any other only
 * once it is whole.  @session must outlive the result.
 */
op_journal *op_journal_create(int dir, const op_session *session, GError **error);

/* Appends what has changed in the session. */
bool op_journal_flush(op_journal *journal, GError **error);

/* Appends the closing chunk.  A journal that repeats itself much is written afresh instead. */
bool op_journal_close(op_journal *journal, GHashTable *stamps, GError **error);

void op_journal_free(op_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_journal, op_journal_free)

/*
 * Reads the journal in @fd into the empty @session.  *@stamps is set only if it was closed.  A last
 * chunk that is incomplete is ignored.  On damage it fails with OP_ERROR_CORRUPT, and @session
 * holds what came before that.
 */
bool op_journal_read(int fd, op_session *session, GHashTable **stamps, GError **error);

/* A session directory that is being written.  Only one process at a time can hold it. */
#pragma once

#include "libop/session/session.h"

#define OP_DEFAULT_SESSION_DIR "oprofile_data"
/* The raw recording, in samples/. */
#define OP_RECORDING_NAME "operf.data"

typedef struct op_store op_store;

/* Makes and locks @path, or the default directory for NULL, but changes no session in it. */
op_store *op_store_open(const char *path, GError **error);
void op_store_free(op_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_store, op_store_free)

/* The absolute path of samples/, and a descriptor of it. */
const char *op_store_samples_path(const op_store *store);
int op_store_samples_dir(const op_store *store);

/* What `current` holds, to append to.  Samples from OProfile get names while they can be had. */
op_session *op_store_load_current(op_store *store, GPtrArray *warnings, GError **error);

/*
 * Starts to keep @session, which must outlive @store, as `current`.  Unless @append is set, the
 * session that was there becomes `previous`, if it has any samples.
 */
bool op_store_begin(op_store *store, const op_session *session, bool append, GError **error);

/* Makes what the session holds by now survive the death of this process. */
bool op_store_flush(op_store *store, GError **error);

/* Flushes, and writes OProfile's sample files.  From then on the session may gain only names. */
bool op_store_write_samples(op_store *store, GError **error);

/* After that: closes the journal, writes the rest that OProfile expects, and logs the last run. */
bool op_store_finish(op_store *store, GError **error);

/* The process that is writing in the directory @samples_path, or 0. */
int op_store_writer(const char *samples_path);

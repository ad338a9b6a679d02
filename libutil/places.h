/* Where our own files are. */
#pragma once

/*
 * The directory of installed data: share/oprofile beside the program's bin directory, which the
 * build tree has too, else the one chosen at configure time.  The caller frees it.
 */
char *op_data_directory(void);

/* Opens our cache directory, making it if need be.  -1 unless it is this user's alone. */
int op_open_cache_directory(void);

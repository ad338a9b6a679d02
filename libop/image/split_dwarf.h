/*
 * The .dwo files, or the .dwp package of them, that hold most of the debug information of code
 * built with -gsplit-dwarf.  libdw cannot be told where one is, so they are found, and joined with
 * their skeletons, here.
 */
#pragma once

#include "libop/image/dwarf_file.h"
#include "libop/image/image.h"

typedef struct op_dwo op_dwo;
typedef struct op_dwo_finder op_dwo_finder;

/* @image and its @dwarf must outlive the result, and that must outlive all that it finds. */
op_dwo_finder *op_dwo_finder_new(op_image *image, op_dwarf *dwarf);
void op_dwo_finder_free(op_dwo_finder *finder);

/* The name that the skeleton @unit has for its file; NULL for any other unit. */
const char *op_dwo_name(Dwarf_Die *unit);

/*
 * The next unit with the id that @skeleton asks for, or NULL; *@tried is 0 at first.  It is sought
 * in the packages beside the binary and its debug file.  Then its own file is, where an archive
 * keeps it, and by its name from beside the DWARF and from where it was compiled: under the root of
 * the image, and then on this host.
 */
op_dwo *op_dwo_next(op_dwo_finder *finder, Dwarf_Die *skeleton, unsigned *tried);
void op_dwo_free(op_dwo *dwo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_dwo, op_dwo_free)

/* The file to blame if @dwo, which is NULL or the unit found for @skeleton, is of no use. */
const char *op_dwo_culprit(const op_dwo_finder *finder, Dwarf_Die *skeleton, const op_dwo *dwo);

/* Where an archive keeps the file of @dwo, if the binary is at @path.  The caller frees it. */
char *op_dwo_archived_path(const op_dwo *dwo, Dwarf_Die *skeleton, const char *path);

const char *op_dwo_path(const op_dwo *dwo);
Dwarf_Die *op_dwo_unit(op_dwo *dwo);

/* As op_dwarf_add_spans(), for an entry of @dwo.  False if its list of them is damaged. */
bool op_dwo_add_spans(const op_dwo *dwo, Dwarf_Die *die, GArray *spans);

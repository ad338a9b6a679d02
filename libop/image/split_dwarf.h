/*
 * The .dwo files that hold most of the debug information of code built with -gsplit-dwarf.  libdw
 * cannot be told where one is, so they are found, and joined with their skeletons, here.
 */
#pragma once

#include "libop/image/dwarf_file.h"
#include "libop/image/image.h"

typedef struct op_dwo op_dwo;

/* The name that the skeleton @unit has for its file; NULL for any other unit. */
const char *op_dwo_name(Dwarf_Die *unit);

/* Where an archive keeps that file, if the binary is at @path.  The caller frees it. */
char *op_dwo_archived_path(const char *path, Dwarf_Die *skeleton);

/*
 * The first file with the id that @skeleton asks for, or NULL.  It is sought where an archive keeps
 * it, and by its name from beside the DWARF and from where it was compiled: under the root of
 * @image, and then on this host.  @dwarf is that of @image, and must outlive the result.
 */
op_dwo *op_dwo_open(op_image *image, op_dwarf *dwarf, Dwarf_Die *skeleton);
void op_dwo_free(op_dwo *dwo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_dwo, op_dwo_free)

const char *op_dwo_path(const op_dwo *dwo);
Dwarf_Die *op_dwo_unit(op_dwo *dwo);

/* As op_dwarf_add_spans(), for an entry of @dwo.  False if its list of them is damaged. */
bool op_dwo_add_spans(const op_dwo *dwo, Dwarf_Die *die, GArray *spans);

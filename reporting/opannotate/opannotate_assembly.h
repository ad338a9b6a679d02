#pragma once

#include "reporting/opannotate/opannotate_options.h"

/* opannotate --assembly: lists the selected functions of each image that has a file. */
bool opannotate_assembly(const opannotate_options *options, op_profile *profile, GError **error);

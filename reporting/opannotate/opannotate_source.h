#pragma once

#include "reporting/opannotate/opannotate_options.h"

/* opannotate --source: reads each source file, and writes it out with its samples. */
bool opannotate_source(const opannotate_options *options, op_profile *profile, GError **error);

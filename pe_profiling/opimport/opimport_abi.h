/* opimport --abi: rewrites one sample file from another machine's layout. */
#pragma once

#include "libutil/cli.h"

typedef struct opimport_abi {
	char *abi, *output;
	int force, verbose;
} opimport_abi;

/* Whether the command line asks for this, and not for a recording to be imported. */
bool opimport_abi_is_wanted(const opimport_abi *options);

bool opimport_abi_convert(const opimport_abi *options, char *const *inputs, GError **error);

void opimport_abi_clear(opimport_abi *options);

#pragma once

/* A name that would be longer stays mangled. */
#define OP_LONGEST_DEMANGLED (256u << 10)

enum op_demangling {
	OP_DEMANGLE_NONE,
	OP_DEMANGLE_NORMAL,
	OP_DEMANGLE_SMART, /* see op_simplify_name() */
};

/* The readable form of a C++, Rust or Java name, which the caller frees; NULL if it has none. */
char *op_demangle(const char *name, enum op_demangling style);

/*
 * As op_demangle(), but also drops a default version (@@), which only some symbol tables spell out.
 * NULL if @name has neither a readable form nor such a version.
 */
char *op_readable_name(const char *name, enum op_demangling style);

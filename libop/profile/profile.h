/*
 * The one model that every report reads: the samples that a specification selects, in classes.
 *
 * The stacks, sites and images that it refers to are those of its session.
 */
#pragma once

#include "libop/image/demangle.h"
#include "libop/profile/binaries.h"
#include "libop/profile/spec.h"

enum op_merge {
	OP_MERGE_CPU = 1 << 0,
	OP_MERGE_TID = 1 << 1,
	OP_MERGE_TGID = 1 << 2,
	OP_MERGE_UNIT_MASK = 1 << 3,
	OP_MERGE_LIB = 1 << 4, /* each image is its own app */
	OP_MERGE_ALL = (1 << 5) - 1,
};

struct op_profile_options {
	const char *session_dir, *root; /* or NULL */
	GStrv image_path;
	unsigned merge; /* enum op_merge */
	bool exclude_dependent;
	/* Without this there are no functions, and no binary is opened. */
	bool with_functions;
	bool with_compilations; /* each compilation of a generated method is a function */
	bool with_inlined;	/* inlined functions are functions and frames too */
	bool with_callers;	/* functions that have no samples of their own are shown too */
	bool by_task_first;	/* the classes of a thread are side by side, whatever their CPU */
	bool joins_periods;	/* an event is one, at whatever period each run sampled it */
	bool evens_periods;	/* samples are dealt out anew, so that each stands for as much */
	GStrv include_symbols, exclude_symbols; /* NULL or empty for no filter */
	enum op_demangling demangling;
};

/* One group of columns.  What is merged, or was never kept apart, is OP_ALL. */
struct op_class {
	const char *event_name;
	uint64_t count; /* of the event */
	uint32_t mask_key, tgid, tid, cpu;
	/* The key ends here. */
	uint32_t unit_mask;  /* merged masks are ORed */
	uint32_t event, run; /* the first of each that it has samples of */
	uint64_t samples, period;
	const char *app; /* the only one, or NULL if it has several */
};

/* What classes differ in. */
enum op_axis {
	OP_AXIS_EVENT = 1 << 0,
	OP_AXIS_TGID = 1 << 1,
	OP_AXIS_TID = 1 << 2,
	OP_AXIS_CPU = 1 << 3,
};

/*
 * A symbol, or all of an image that lies outside every symbol; or the copies of a function that
 * were inlined at one call site, which count as a symbol of no size at their lowest known address.
 */
struct op_function {
	const char *name; /* as stored; for the rest of an image, the image's */
	char *readable;	  /* see op_function_name() */
	uint64_t address;
	uint32_t size, image;
	bool is_symbol, is_inlined, demangled;
	bool filtered, wanted;		 /* see op_function_is_wanted() */
	struct op_source_line call_site; /* if it is inlined */
	uint32_t first_site;		 /* likewise: the one at its address */
};

/* The samples of one context with one stack. */
struct op_selected {
	const char *app;
	uint32_t class, context, stack;
	uint32_t site; /* the innermost */
	uint64_t samples, period;
};

typedef struct op_profile {
	op_session *session;
	op_binaries *binaries;
	const op_spec *spec;
	struct op_profile_options options;
	GPtrArray *warnings;
	GArray *classes;       /* of struct op_class, in column order */
	uint32_t *event_of;    /* for each event: itself, or the one that it is joined to */
	uint32_t *class_of;    /* for each context; OP_NONE if it is not selected */
	unsigned axes;	       /* enum op_axis; 0 with a single class */
	GArray *selected;      /* of struct op_selected */
	GArray *functions;     /* of struct op_function */
	uint32_t *function_of; /* for each site */
	GHashTable *tables;    /* event tables by CPU type, read for descriptions */
} op_profile;

void op_profile_free(op_profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_profile, op_profile_free)

static inline struct op_class *op_profile_class(const op_profile *profile, unsigned index)
{
	return &g_array_index(profile->classes, struct op_class, index);
}

static inline struct op_selected *op_profile_selected(const op_profile *profile, unsigned index)
{
	return &g_array_index(profile->selected, struct op_selected, index);
}

static inline struct op_function *op_profile_function(const op_profile *profile, uint32_t id)
{
	return &g_array_index(profile->functions, struct op_function, id);
}

static inline const struct op_session_image *op_profile_image(const op_profile *profile,
							      uint32_t id)
{
	return &profile->session->images.rows[id];
}

/* Whether the periods of @class are nanoseconds. */
static inline bool op_class_is_time(const op_profile *profile, const struct op_class *class)
{
	return profile->session->events.rows[class->event].is_time;
}

/* The app that samples of @context in @image are reported under; NULL if they are not selected. */
const char *op_profile_app(const op_profile *profile, uint32_t context, uint32_t image);

/* Demangled, and with any "(inlined at FILE:LINE)".  It lives as long as @profile. */
const char *op_function_name(op_profile *profile, uint32_t function);

/* Like loading with_inlined, except that the symbol filters saw only the outer functions. */
void op_profile_add_inlined(op_profile *profile);

/* Whether it passes the symbol filters, which take its name mangled or demangled. */
bool op_function_is_wanted(op_profile *profile, uint32_t function);

/* The line of a function's first address, and the line that was running at a site. */
struct op_source_line op_function_line(op_profile *profile, uint32_t function);
struct op_source_line op_site_line(op_profile *profile, uint32_t site);

/* Takes out of @profile, and its totals, each selected that is not marked in @stays. */
void op_profile_keep(op_profile *profile, const bool *stays);

/* Whether the session has stacks or arcs. */
bool op_profile_has_calls(const op_profile *profile);

/* Fails, with advice, if the classes differ in more than one way, which columns cannot show. */
bool op_profile_check_axes(const op_profile *profile, GError **error);

/* What the event of a class counts; false if nothing tells.  The texts live as long as @profile. */
bool op_class_describe(op_profile *profile, const struct op_class *class, const char **event,
		       const char **mask);

#include "libop/image/inlines.h"

#include <dwarf.h>

/* Far beyond any compiler's output, and well within the stack. */
#define DEEPEST_NESTING 1024

struct unit {
	Dwarf_Die die;
	op_dwo *dwo;	   /* which has that entry, in split DWARF */
	bool missing;	   /* that file cannot be had */
	bool damaged;	   /* some of that file could not be read */
	GArray *functions; /* of struct op_die_span */
	bool complete;	   /* it also has those that lie inside types and other functions */
	GHashTable *read;  /* of struct function, by where its entry is in memory */
};

/* A copy of an inlined function. */
struct copy {
	uint64_t spans_end; /* the number of spans that it and those before it have */
	Dwarf_Die die;
	int outer; /* the index of the copy that it lies in, or -1 */
};

/* The copies in one function, each before those that lie in it. */
struct function {
	Dwarf_Die die;
	struct unit *unit;
	GArray *copies; /* of struct copy */
	GArray *spans;	/* of struct op_die_span, in the order of the copies */
};

struct op_inlines {
	op_image *image;
	op_dwarf *dwarf;
	op_dwo_finder *finder;
	GHashTable *units; /* by where their entry is in memory */
};

static void free_unit(void *data)
{
	struct unit *unit = data;

	g_clear_pointer(&unit->dwo, op_dwo_free);
	g_array_unref(unit->functions);
	g_hash_table_unref(unit->read);
	g_free(unit);
}

static void free_function(void *data)
{
	struct function *function = data;

	g_array_unref(function->copies);
	g_array_unref(function->spans);
	g_free(function);
}

op_inlines *op_inlines_new(op_image *image, op_dwarf *dwarf)
{
	op_inlines *inlines = g_new(op_inlines, 1);

	inlines->image = image;
	inlines->dwarf = dwarf;
	inlines->units = g_hash_table_new_full(NULL, NULL, NULL, free_unit);
	inlines->finder = op_dwo_finder_new(image, dwarf);
	return inlines;
}

void op_inlines_free(op_inlines *inlines)
{
	g_hash_table_unref(inlines->units);
	op_dwo_finder_free(inlines->finder);
	g_free(inlines);
}

static void add_spans(const op_inlines *inlines, struct unit *unit, Dwarf_Die *die, GArray *spans)
{
	if (unit->dwo)
		unit->damaged |= !op_dwo_add_spans(unit->dwo, die, spans);
	else
		op_dwarf_add_spans(inlines->dwarf, die, spans);
}

#define FOR_EACH_CHILD(child, parent, depth)                                          \
	for (int end = (depth) > DEEPEST_NESTING || dwarf_child(parent, child); !end; \
	     end = dwarf_siblingof(child, child))

// NOLINTNEXTLINE(misc-no-recursion)
static void list_functions(op_inlines *inlines, struct unit *unit, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	FOR_EACH_CHILD(&die, parent, depth)
	{
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram)
			add_spans(inlines, unit, &die, unit->functions);
		if (unit->complete || tag == DW_TAG_namespace)
			list_functions(inlines, unit, &die, depth + 1);
	}
}

/* libdw keeps its last error until it is asked for it. */
static void note_damage(struct unit *unit)
{
	unit->damaged |= dwarf_errno() && unit->dwo;
}

static void index_unit(op_inlines *inlines, struct unit *unit)
{
	g_array_set_size(unit->functions, 0);
	list_functions(inlines, unit, &unit->die, 0);
	op_spans_sort(unit->functions);
}

/* The id of a .dwo file leaves out the code, so builds that differ only in that can share one. */
static bool has_sizes_of_symbols(op_inlines *inlines, const struct unit *unit)
{
	for (unsigned i = 0; i < unit->functions->len; i++) {
		struct op_span span = g_array_index(unit->functions, struct op_die_span, i).span;
		uint64_t address = span.start - op_dwarf_address(inlines->dwarf, 0);
		uint64_t size = op_image_stated_size(inlines->image, address);

		if (size && size != span.end - span.start)
			return false;
	}
	return true;
}

static bool index_split_unit(op_inlines *inlines, struct unit *unit, Dwarf_Die *skeleton)
{
	for (unsigned tried = 0; (unit->dwo = op_dwo_next(inlines->finder, skeleton, &tried));) {
		unit->die = *op_dwo_unit(unit->dwo);
		unit->damaged = false;
		dwarf_errno();
		index_unit(inlines, unit);
		note_damage(unit);
		if (has_sizes_of_symbols(inlines, unit))
			return true;
		op_dwo_free(unit->dwo);
	}
	return false;
}

static struct unit *new_unit(op_inlines *inlines, Dwarf_Die *die)
{
	struct unit *unit = g_new0(struct unit, 1);

	unit->functions = g_array_new(false, false, sizeof(struct op_die_span));
	unit->read = g_hash_table_new_full(NULL, NULL, NULL, free_function);
	if (op_dwo_name(die) && index_split_unit(inlines, unit, die))
		return unit;
	/* With -fsplit-dwarf-inlining, a skeleton has the inlined calls too, under short names. */
	unit->missing = op_dwo_name(die) && dwarf_haschildren(die) <= 0;
	unit->damaged = false;
	unit->die = *die;
	index_unit(inlines, unit);
	return unit;
}

op_dwo *op_inlines_open_dwo(op_inlines *inlines, Dwarf_Die *skeleton)
{
	struct unit *unit = new_unit(inlines, skeleton);
	op_dwo *dwo = g_steal_pointer(&unit->dwo);

	free_unit(unit);
	return dwo;
}

static struct unit *read_unit(op_inlines *inlines, Dwarf_Die *die)
{
	struct unit *unit = g_hash_table_lookup(inlines->units, die->addr);

	if (!unit) {
		unit = new_unit(inlines, die);
		g_hash_table_insert(inlines->units, die->addr, unit);
	}
	return unit;
}

static struct op_die_span *find_function(op_inlines *inlines, struct unit *unit, uint64_t address)
{
	/* Most functions lie at the top, and most entries do not. */
	if (!unit->complete && !op_spans_find(unit->functions, address)) {
		unit->complete = true;
		index_unit(inlines, unit);
	}
	return op_spans_find(unit->functions, address);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void list_copies(op_inlines *inlines, struct function *function, Dwarf_Die *parent,
			int outer, int depth)
{
	Dwarf_Die die;

	FOR_EACH_CHILD(&die, parent, depth)
	{
		int tag = dwarf_tag(&die), inner = outer;

		if (tag == DW_TAG_inlined_subroutine) {
			struct copy copy = { .die = die, .outer = outer };

			add_spans(inlines, function->unit, &die, function->spans);
			copy.spans_end = function->spans->len;
			inner = (int)g_array_append_val(function->copies, copy)->len - 1;
		}
		if (tag != DW_TAG_subprogram)
			list_copies(inlines, function, &die, inner, depth + 1);
	}
}

static const struct function *read_function(op_inlines *inlines, struct unit *unit, Dwarf_Die *die)
{
	struct function *function = g_hash_table_lookup(unit->read, die->addr);

	if (function)
		return function;
	function = g_new(struct function, 1);
	function->die = *die;
	function->unit = unit;
	function->copies = g_array_new(false, false, sizeof(struct copy));
	function->spans = g_array_new(false, false, sizeof(struct op_die_span));
	g_hash_table_insert(unit->read, die->addr, function);
	list_copies(inlines, function, die, -1, 0);
	return function;
}

static int innermost_copy(const struct function *function, uint64_t address)
{
	const struct op_die_span *spans = (struct op_die_span *)function->spans->data;
	unsigned after = function->spans->len;

	while (after &&
	       (address < spans[after - 1].span.start || address >= spans[after - 1].span.end))
		after--;
	if (!after)
		return -1;
	return (int)op_count_up_to(function->copies->data, function->copies->len,
				   sizeof(struct copy), after - 1);
}

/* The first of the attributes in @names, which ends with 0, that @die or its origin has. */
static const char *first_string(Dwarf_Die *die, const unsigned *names)
{
	Dwarf_Attribute attribute;
	const char *text = NULL;

	while (*names && !text)
		text = dwarf_formstring(dwarf_attr_integrate(die, *names++, &attribute));
	return text;
}

static uint64_t number_or(Dwarf_Die *die, unsigned name, Dwarf_Word otherwise)
{
	Dwarf_Attribute attribute;

	dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &otherwise);
	return otherwise;
}

/* How far @row lies after the head of the innermost function at @address. */
static uint64_t distance(const struct function *function, uint64_t address,
			 struct op_line_state row)
{
	int copy = innermost_copy(function, address);
	Dwarf_Die die =
		copy < 0 ? function->die : g_array_index(function->copies, struct copy, copy).die;
	uint64_t in_other_file = number_or(&die, DW_AT_decl_file, row.file) != row.file;

	return in_other_file << 32 | (uint32_t)(row.line - number_or(&die, DW_AT_decl_line, 0));
}

/*
 * gold leaves the entries and the lines of all the functions that it folds, in different orders and
 * with nothing to pair them by.  They start together, and so follow @first.  Of those that fit
 * equally, the one that was compiled first has the code, and at times the only symbol.
 */
static const struct function *choose_function(op_inlines *inlines, struct unit *unit,
					      struct op_die_span *first, uint64_t address,
					      struct op_line_state row)
{
	struct op_die_span *end =
		&g_array_index(unit->functions, struct op_die_span, unit->functions->len);
	const char *producer = first_string(&unit->die, (const unsigned[]){ DW_AT_producer, 0 });
	bool is_backwards = producer && g_str_has_prefix(producer, "GNU ");
	const struct function *best = read_function(inlines, unit, &first->die);

	for (struct op_die_span *next = first + 1;
	     next < end && next->span.start == first->span.start; next++) {
		const struct function *twin = read_function(inlines, unit, &next->die);

		if (address < next->span.end &&
		    distance(twin, address, row) < distance(best, address, row) + is_backwards)
			best = twin;
	}
	return best;
}

static void add_scopes(const struct function *function, uint64_t address, GArray *scopes)
{
	static const unsigned names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name,
					  0 };
	struct copy *copies = (struct copy *)function->copies->data;

	for (int i = innermost_copy(function, address); i >= 0; i = copies[i].outer) {
		struct op_inline_scope scope = {
			first_string(&copies[i].die, names),
			number_or(&copies[i].die, DW_AT_call_file, UINT64_MAX),
			number_or(&copies[i].die, DW_AT_call_line, 0),
		};

		g_array_append_val(scopes, scope);
	}
}

const char *op_inlines_find(op_inlines *inlines, uint64_t address, struct op_line_state row,
			    GArray *scopes)
{
	Dwarf_Die *die = op_dwarf_find_unit(inlines->dwarf, address);
	struct unit *unit = die ? read_unit(inlines, die) : NULL;
	struct op_die_span *function;

	if (!unit || unit->missing)
		return unit ? op_dwo_culprit(inlines->finder, die, NULL) : NULL;
	dwarf_errno();
	function = find_function(inlines, unit, address);
	if (function)
		add_scopes(choose_function(inlines, unit, function, address, row), address, scopes);
	note_damage(unit);
	return unit->damaged ? op_dwo_culprit(inlines->finder, die, unit->dwo) : NULL;
}

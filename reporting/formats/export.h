/* What the formats for other programs share. */
#pragma once

#include "libop/profile/call_tree.h"
#include "libutil/json.h"

/* One measure for each event: the classes that differ only in thread or CPU, added up. */
typedef struct op_measures {
	GPtrArray *classes; /* the first struct op_class of each */
	uint32_t *of_class;
} op_measures;

void op_measures_init(op_measures *measures, const op_profile *profile);
void op_measures_clear(op_measures *measures);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_measures, op_measures_clear)

/* The event's name, with its count and mask if another has that name.  The caller frees it. */
char *op_measure_name(const op_measures *measures, unsigned index);

/* Numbers the functions of a tree from 0, and spells out its stacks with those numbers. */
typedef struct op_stack_list {
	op_call_tree *tree; /* split by class */
	GArray *functions;  /* of uint32_t: the profile's id for each number */
	uint32_t *number_of;
	GArray *frames;
} op_stack_list;

void op_stack_list_init(op_stack_list *list, const op_profile *profile);
void op_stack_list_clear(op_stack_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_stack_list, op_stack_list_clear)

/* Writes the numbers of the functions down to @node, the outermost first, as an array. */
void op_stack_list_write(op_stack_list *list, op_json *json, const char *key, uint32_t node);

/* OP_ALL is null. */
void op_export_id(op_json *json, const char *key, uint32_t id);

/* The member "runs", as doc/exports.md describes it. */
void op_export_runs(op_json *json, const op_session *session);

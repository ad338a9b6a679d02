/* Stands in for tracepoints.c in a build without libtraceevent. */
#include "pe_profiling/opscript/tracepoints.h"

struct op_tracepoints {
	bool wanted;
};

op_tracepoints *op_tracepoints_new(const op_recording *recording G_GNUC_UNUSED,
				   op_function_namer *namer G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	return g_new0(op_tracepoints, 1);
}

void op_tracepoints_free(op_tracepoints *tracepoints)
{
	g_free(tracepoints);
}

void op_tracepoints_print(op_tracepoints *tracepoints, const struct op_record *sample G_GNUC_UNUSED,
			  GString *out G_GNUC_UNUSED)
{
	tracepoints->wanted = true;
}

void op_tracepoints_write_fields(op_tracepoints *tracepoints,
				 const struct op_record *sample G_GNUC_UNUSED,
				 op_json *json G_GNUC_UNUSED)
{
	tracepoints->wanted = true;
}

char *op_tracepoints_field_names(op_tracepoints *tracepoints, uint32_t event G_GNUC_UNUSED)
{
	tracepoints->wanted = true;
	return g_strdup("");
}

const char *op_tracepoints_shortfall(const op_tracepoints *tracepoints)
{
	return tracepoints->wanted ? "The fields of tracepoints are left out: they need a build "
				     "with libtraceevent (Debian: libtraceevent-dev)." :
				     NULL;
}

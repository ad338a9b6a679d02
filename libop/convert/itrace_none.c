/* Stands in for the decoder in a build without libipt. */
#include "libop/convert/itrace.h"
#include "libutil/error.h"

static bool refuse(GError **error)
{
	return op_fail(error, OP_ERROR_UNSUPPORTED,
		       "--itrace needs a build with libipt (Debian: libipt-dev)");
}

op_itrace *op_itrace_new(op_recording *recording G_GNUC_UNUSED,
			 const struct op_itrace_options *options G_GNUC_UNUSED, GError **error)
{
	refuse(error);
	return NULL;
}

void op_itrace_free(op_itrace *itrace G_GNUC_UNUSED)
{
}

bool op_itrace_replay(op_itrace *itrace G_GNUC_UNUSED, op_tracker *tracker G_GNUC_UNUSED,
		      op_record_sink *sink G_GNUC_UNUSED, void *data G_GNUC_UNUSED, GError **error)
{
	return refuse(error);
}

struct op_itrace_gaps op_itrace_gaps(const op_itrace *itrace G_GNUC_UNUSED)
{
	return (struct op_itrace_gaps){ 0 };
}

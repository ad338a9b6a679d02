#include "reporting/listings/listing.h"

#include "libutil/error.h"

unsigned op_listing_parts(const struct op_listing_options *options)
{
	bool with_lines = options->debug_info || options->order.chosen & 1U << OP_SORT_DEBUG;

	return (options->details ? OP_ROWS_DETAILS : 0) | (with_lines ? OP_ROWS_LINES : 0);
}

void op_listing_explain_threshold(op_profile *profile, const struct op_listing_options *options,
				  unsigned rows)
{
	if (!rows && profile->selected->len && options->threshold > 0)
		op_note(profile->warnings, "note: no row reaches --threshold=%g.",
			options->threshold);
}

/* What lies where in the kernel. */
#pragma once

#include "libop/convert/address_space.h"

struct op_kernel_space {
	struct op_address_space space;
	op_codes *codes;
	op_code *hidden; /* stands for all that is unknown */
	bool is_running; /* so it can be asked about its parts */
	uint64_t next_survey, survey_interval;
};

void op_kernel_space_init(struct op_kernel_space *kernel, op_codes *codes, bool is_running);
void op_kernel_space_clear(struct op_kernel_space *kernel);

/* Takes in a KSYMBOL record. */
void op_kernel_space_follow(struct op_kernel_space *kernel, const struct op_record *record);

/* What is at @address at the record time @now; NULL if it is unknown. */
const struct op_mapping *op_kernel_space_find(struct op_kernel_space *kernel, uint64_t address,
					      uint64_t now);

#include "libop/convert/kernel_space.h"

#include "libop/image/kernel_parts.h"
#include "libutil/clock.h"

/* A survey is slow, and some code never gets a name, so each waits twice as long as the last. */
#define FIRST_INTERVAL OP_SECOND
#define LONGEST_INTERVAL (32 * OP_SECOND)

void op_kernel_space_init(struct op_kernel_space *kernel, op_codes *codes, bool is_running)
{
	*kernel = (struct op_kernel_space){
		.codes = codes,
		.hidden = op_codes_kernel_part(codes, OP_HIDDEN_KERNEL_PATH, NULL),
		.is_running = is_running,
		.survey_interval = FIRST_INTERVAL,
	};
	op_address_space_init(&kernel->space);
}

void op_kernel_space_clear(struct op_kernel_space *kernel)
{
	op_address_space_clear(&kernel->space);
}

static void map(struct op_kernel_space *kernel, uint64_t start, uint64_t size, op_code *code)
{
	op_address_space_map(&kernel->space,
			     &(struct op_mapping){ start, start + size, .code = code });
}

static void add_part(struct op_kernel_space *kernel, struct op_kernel_part *part)
{
	map(kernel, part->start, part->size,
	    op_codes_kernel_part(kernel->codes, part->name, g_steal_pointer(&part->image)));
}

void op_kernel_space_follow(struct op_kernel_space *kernel, const struct op_record *record)
{
	struct op_cursor body = record->body;
	uint64_t start = op_cursor_u64(&body);
	uint32_t size = op_cursor_u32(&body);
	uint16_t type = op_cursor_u16(&body), flags = op_cursor_u16(&body);
	const char *name = op_cursor_string(&body);
	struct op_kernel_part part;

	if (body.overrun || !start || type == PERF_RECORD_KSYMBOL_TYPE_UNKNOWN)
		return;
	if (flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) {
		map(kernel, start, size, kernel->hidden);
		return;
	}
	part = op_kernel_function(name, start, size);
	add_part(kernel, &part);
	g_free(part.name);
}

static bool is_named(const struct op_kernel_space *kernel, const struct op_mapping *mapping)
{
	return mapping && op_code_image(kernel->codes, mapping->code);
}

static void survey(struct op_kernel_space *kernel, uint64_t now)
{
	g_autoptr(GArray) parts = op_kernel_parts("/");

	for (unsigned i = 0; i < parts->len; i++) {
		struct op_kernel_part *part = &g_array_index(parts, struct op_kernel_part, i);
		const struct op_mapping *old = op_address_space_find(&kernel->space, part->start);

		if (!is_named(kernel, old) || old->start != part->start ||
		    strcmp(op_code_path(old->code) + 1, part->name) != 0)
			add_part(kernel, part);
	}
	kernel->next_survey = MAX(now, (uint64_t)op_now(CLOCK_MONOTONIC)) + kernel->survey_interval;
	kernel->survey_interval = MIN(2 * kernel->survey_interval, LONGEST_INTERVAL);
}

const struct op_mapping *op_kernel_space_find(struct op_kernel_space *kernel, uint64_t address,
					      uint64_t now)
{
	const struct op_mapping *mapping = op_address_space_find(&kernel->space, address);

	if (kernel->is_running && now >= kernel->next_survey && !is_named(kernel, mapping)) {
		survey(kernel, now);
		mapping = op_address_space_find(&kernel->space, address);
	}
	return mapping && mapping->code != kernel->hidden ? mapping : NULL;
}

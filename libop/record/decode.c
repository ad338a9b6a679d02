#include "libop/record/record.h"
#include "libutil/error.h"

#define WORD sizeof(uint64_t)
#define BRANCH_COUNTERS (1 << 19) /* of branch_sample_type, since Linux 6.8 */
/* The kernel's types are below this; the rest are the recorders' own and have no trailing id. */
#define FIRST_USER_TYPE 64

#define TRAILER_FIELDS                                                                 \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

static inline size_t words(uint64_t bits)
{
	return (size_t)__builtin_popcountll(bits);
}

static inline uint64_t u64_if(struct op_cursor *cur, uint64_t present, uint64_t otherwise)
{
	return present ? op_cursor_u64(cur) : otherwise;
}

/* Assigning a whole cursor goes through a temporary, which stalls the CPU on every sample. */
static inline void slice_into(struct op_cursor *field, struct op_cursor *cur, uint64_t count,
			      uint64_t item_size)
{
	struct op_cursor slice = op_cursor_slice(cur, count, item_size);

	field->data = slice.data;
	field->size = slice.size;
	field->swap = slice.swap;
}

static inline void read_task(struct op_cursor *cur, struct op_record *record)
{
	record->pid = op_cursor_u32(cur);
	record->tid = op_cursor_u32(cur);
}

/* ID, STREAM_ID and CPU follow each other in samples and trailers alike. */
static inline void read_origin(struct op_cursor *cur, uint64_t type, struct op_record *record)
{
	record->id = u64_if(cur, type & PERF_SAMPLE_ID, record->id);
	u64_if(cur, type & PERF_SAMPLE_STREAM_ID, 0);
	if (type & PERF_SAMPLE_CPU) {
		record->cpu = op_cursor_u32(cur);
		op_cursor_u32(cur);
	}
}

/* All events of a stream keep their id at one place, or they could not be told apart. */
static uint32_t find_event(const op_layout *layout, struct op_cursor cur, bool is_sample)
{
	const struct perf_event_attr *attr = &op_layout_event(layout, 0)->attr;
	uint64_t type = attr->sample_type, id;
	size_t skipped = 0;

	if (layout->events->len == 1 || !(type & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER)) ||
	    (!is_sample && !attr->sample_id_all))
		return 0;
	if (!(type & PERF_SAMPLE_IDENTIFIER))
		skipped = words(type & (is_sample ? PERF_SAMPLE_IP | PERF_SAMPLE_TID |
							    PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR :
						    PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
	op_cursor_seek(&cur,
		       is_sample ? cur.pos + skipped * WORD : cur.size - (skipped + 1) * WORD);
	id = op_cursor_u64(&cur);
	return id ? op_layout_find_id(layout, id) : 0; /* recorders make up records with id 0 */
}

static struct op_cursor slice_read(struct op_cursor *cur, uint64_t format)
{
	size_t times =
		words(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
	size_t each = 1 + words(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
	struct op_cursor ahead = *cur;
	uint64_t members = op_cursor_u64(&ahead);

	if (!(format & PERF_FORMAT_GROUP))
		return op_cursor_slice(cur, times + each, WORD);
	return op_cursor_slice(cur, 1 + times + each * MIN(members, cur->size), WORD);
}

static void read_user_state(struct op_cursor *cur, const struct perf_event_attr *attr,
			    struct op_sample *sample)
{
	sample->regs_abi = u64_if(cur, attr->sample_type & PERF_SAMPLE_REGS_USER, 0);
	sample->regs_mask = attr->sample_regs_user;
	if (sample->regs_abi)
		slice_into(&sample->regs, cur, words(attr->sample_regs_user), WORD);
	sample->stack_room = u64_if(cur, attr->sample_type & PERF_SAMPLE_STACK_USER, 0);
	if (sample->stack_room) {
		struct op_cursor room = op_cursor_slice(cur, sample->stack_room, 1);

		slice_into(&sample->stack, &room, op_cursor_u64(cur), 1);
		cur->overrun |= room.overrun;
	}
}

static void read_sample(struct op_cursor *cur, const struct perf_event_attr *attr,
			struct op_record *record)
{
	struct op_sample *sample = &record->sample;
	uint64_t type = attr->sample_type;

	record->id = u64_if(cur, type & PERF_SAMPLE_IDENTIFIER, 0);
	sample->ip = u64_if(cur, type & PERF_SAMPLE_IP, 0);
	if (type & PERF_SAMPLE_TID)
		read_task(cur, record);
	record->time = u64_if(cur, type & PERF_SAMPLE_TIME, 0);
	sample->address = u64_if(cur, type & PERF_SAMPLE_ADDR, 0);
	read_origin(cur, type, record);
	sample->period = u64_if(cur, type & PERF_SAMPLE_PERIOD, attr->sample_period);
	if (type & PERF_SAMPLE_READ)
		sample->read = slice_read(cur, attr->read_format);
	sample->chain_limit = attr->sample_max_stack;
	if (type & PERF_SAMPLE_CALLCHAIN)
		slice_into(&sample->callchain, cur, op_cursor_u64(cur), WORD);
	if (type & PERF_SAMPLE_RAW)
		slice_into(&sample->raw, cur, op_cursor_u32(cur), 1);
	if (type & PERF_SAMPLE_BRANCH_STACK) {
		uint64_t count = op_cursor_u64(cur);

		u64_if(cur, attr->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX, 0);
		slice_into(&sample->branches, cur, count, sizeof(struct op_branch));
		sample->branches_are_calls =
			attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
		op_cursor_slice(cur, attr->branch_sample_type & BRANCH_COUNTERS ? count : 0, WORD);
	}
	read_user_state(cur, attr, sample);
	slice_into(&sample->rest, cur, op_cursor_left(cur), 1);
}

struct op_sample_rest op_sample_decode_rest(const struct perf_event_attr *attr,
					    const struct op_sample *sample)
{
	struct op_cursor cur = sample->rest;
	struct op_sample_rest rest = { 0 };
	uint64_t type = attr->sample_type;

	rest.weight = u64_if(&cur, type & PERF_SAMPLE_WEIGHT_TYPE, 0);
	if (type & PERF_SAMPLE_WEIGHT_STRUCT)
		rest.weight &= UINT32_MAX; /* the rest differs with the CPU */
	rest.data_source = u64_if(&cur, type & PERF_SAMPLE_DATA_SRC, 0);
	rest.transaction = u64_if(&cur, type & PERF_SAMPLE_TRANSACTION, 0);
	if (u64_if(&cur, type & PERF_SAMPLE_REGS_INTR, 0))
		rest.interrupt_regs = op_cursor_slice(&cur, words(attr->sample_regs_intr), WORD);
	rest.physical_address = u64_if(&cur, type & PERF_SAMPLE_PHYS_ADDR, 0);
	rest.cgroup = u64_if(&cur, type & PERF_SAMPLE_CGROUP, 0);
	rest.data_page_size = u64_if(&cur, type & PERF_SAMPLE_DATA_PAGE_SIZE, 0);
	rest.code_page_size = u64_if(&cur, type & PERF_SAMPLE_CODE_PAGE_SIZE, 0);
	rest.aux = op_cursor_slice(&cur, u64_if(&cur, type & PERF_SAMPLE_AUX, 0), 1);
	return rest;
}

/* Reads the id at the end of a record, and takes it off @cur. */
static void read_trailer(struct op_cursor *cur, uint64_t type, struct op_record *record)
{
	size_t size = words(type & TRAILER_FIELDS) * WORD;
	struct op_cursor trailer = *cur;

	if (op_cursor_left(cur) < size) {
		cur->overrun = true;
		return;
	}
	trailer.pos = cur->size -= size;
	if (type & PERF_SAMPLE_TID)
		read_task(&trailer, record);
	record->time = u64_if(&trailer, type & PERF_SAMPLE_TIME, 0);
	read_origin(&trailer, type, record);
	record->id = u64_if(&trailer, type & PERF_SAMPLE_IDENTIFIER, record->id);
}

static void read_file_identity(struct op_cursor *cur, uint16_t misc, struct op_mmap *map)
{
	struct op_cursor id = op_cursor_slice(cur, 3, WORD);
	struct op_cursor as_build_id = id;
	uint32_t size = op_cursor_u8(&as_build_id);
	bool reserved_clear = !op_cursor_u8(&as_build_id) && !op_cursor_u16(&as_build_id);

	if (!(misc & PERF_RECORD_MISC_MMAP_BUILD_ID)) {
		map->major = op_cursor_u32(&id);
		map->minor = op_cursor_u32(&id);
		map->inode = op_cursor_u64(&id);
		map->generation = op_cursor_u64(&id);
	} else if (reserved_clear && size <= OP_BUILD_ID_ROOM) {
		map->build_id = op_build_id_make(op_cursor_take(&as_build_id, size), size);
	}
}

static void read_mmap(struct op_cursor *cur, struct op_record *record)
{
	struct op_mmap *map = &record->mmap;

	read_task(cur, record);
	map->start = op_cursor_u64(cur);
	map->length = op_cursor_u64(cur);
	map->offset = op_cursor_u64(cur);
	map->executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
	if (record->type == PERF_RECORD_MMAP2) {
		read_file_identity(cur, record->misc, map);
		op_cursor_u64(cur); /* protection and flags */
	}
	map->path = op_cursor_string(cur);
}

static void read_body(struct op_cursor *cur, struct op_record *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		read_mmap(cur, record);
		break;
	case PERF_RECORD_COMM:
		read_task(cur, record);
		record->comm = op_cursor_string(cur);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		record->pid = op_cursor_u32(cur);
		record->parent.pid = op_cursor_u32(cur);
		record->tid = op_cursor_u32(cur);
		record->parent.tid = op_cursor_u32(cur);
		op_cursor_u64(cur); /* the time again */
		break;
	case PERF_RECORD_LOST:
		record->id = op_cursor_u64(cur);
		G_GNUC_FALLTHROUGH;
	case PERF_RECORD_LOST_SAMPLES:
		record->lost = op_cursor_u64(cur);
		break;
	default:
		record->body = op_cursor_slice(cur, op_cursor_left(cur), 1);
	}
}

bool op_record_decode(const op_layout *layout, const void *bytes, size_t size,
		      struct op_record *record, GError **error)
{
	struct op_cursor cur = op_cursor_over(bytes, size, layout->swap);
	const struct perf_event_attr *attr;

	*record = (struct op_record){ .cpu = OP_NONE, .bytes = bytes, .size = size };
	record->type = op_cursor_u32(&cur);
	record->misc = op_cursor_u16(&cur);
	op_cursor_u16(&cur);
	if (record->type < FIRST_USER_TYPE)
		record->event = find_event(layout, cur, record->type == PERF_RECORD_SAMPLE);
	attr = op_record_attr(layout, record);
	if (record->type == PERF_RECORD_SAMPLE) {
		read_sample(&cur, attr, record);
	} else {
		if (attr->sample_id_all && record->type < FIRST_USER_TYPE)
			read_trailer(&cur, attr->sample_type, record);
		read_body(&cur, record);
	}
	return !cur.overrun ||
	       op_fail(error, OP_ERROR_CORRUPT, "a record of type %u is too short for its fields",
		       record->type);
}

#include "libutil/encode.h"

#include <sys/mman.h>

#include "libop/record/record.h"

static void put_task(GString *out, const struct op_record *record)
{
	op_put_u32(out, record->pid);
	op_put_u32(out, record->tid);
}

static void put_mmap(GString *out, const struct op_mmap *map)
{
	op_put_u64(out, map->start);
	op_put_u64(out, map->length);
	op_put_u64(out, map->offset);
	if (map->build_id.size) {
		unsigned char field[4 + OP_BUILD_ID_ROOM] = { MIN(map->build_id.size,
								  OP_BUILD_ID_ROOM) };

		memcpy(field + 4, map->build_id.bytes, field[0]);
		op_put_bytes(out, field, sizeof(field));
	} else {
		op_put_u32(out, map->major);
		op_put_u32(out, map->minor);
		op_put_u64(out, map->inode);
		op_put_u64(out, map->generation);
	}
	op_put_u32(out, PROT_READ | PROT_EXEC);
	op_put_u32(out, MAP_PRIVATE);
	op_put_string(out, map->path);
}

static void put_body(GString *out, const struct op_record *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP2:
		put_task(out, record);
		put_mmap(out, &record->mmap);
		break;
	case PERF_RECORD_COMM:
		put_task(out, record);
		op_put_string(out, record->comm);
		break;
	case PERF_RECORD_LOST:
		op_put_u64(out, record->id);
		op_put_u64(out, record->lost);
		break;
	case PERF_RECORD_SWITCH:
		break;
	default:
		op_put_u32(out, record->pid);
		op_put_u32(out, record->parent.pid);
		op_put_u32(out, record->tid);
		op_put_u32(out, record->parent.tid);
		op_put_u64(out, record->time);
	}
	op_put_padding(out, sizeof(uint64_t));
}

static void put_trailer(GString *out, uint64_t type, const struct op_record *record)
{
	if (type & PERF_SAMPLE_TID)
		put_task(out, record);
	if (type & PERF_SAMPLE_TIME)
		op_put_u64(out, record->time);
	if (type & PERF_SAMPLE_ID)
		op_put_u64(out, record->id);
	if (type & PERF_SAMPLE_STREAM_ID)
		op_put_u64(out, record->id);
	if (type & PERF_SAMPLE_CPU) {
		op_put_u32(out, record->cpu);
		op_put_u32(out, 0);
	}
	if (type & PERF_SAMPLE_IDENTIFIER)
		op_put_u64(out, record->id);
}

void op_record_encode(const struct perf_event_attr *attr, const struct op_record *record,
		      GString *out)
{
	struct perf_event_header header = { record->type, record->misc, 0 };
	size_t start = out->len;

	if (record->type == PERF_RECORD_MMAP2 && record->mmap.build_id.size)
		header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
	op_put_bytes(out, &header, sizeof(header));
	put_body(out, record);
	if (attr->sample_id_all)
		put_trailer(out, attr->sample_type, record);
	header.size = out->len - start;
	memcpy(out->str + start, &header, sizeof(header));
}

void op_record_copy(const struct op_record *record, GString *out)
{
	const struct op_sample *sample = &record->sample;
	const unsigned char *bytes = record->bytes, *after;
	uint64_t room;
	uint16_t size;
	size_t start = out->len;

	if (record->type != PERF_RECORD_SAMPLE || sample->stack.size == sample->stack_room) {
		op_put_bytes(out, bytes, record->size);
		return;
	}
	/* Some room stays unused, to show that it was not the limit that ended the copy. */
	room = MIN((sample->stack.size / sizeof(room) + 1) * sizeof(room), sample->stack_room);
	after = sample->stack.data + sample->stack_room + sizeof(room);
	op_put_bytes(out, bytes, sample->stack.data - sizeof(room) - bytes);
	op_put_u64(out, room);
	op_put_bytes(out, sample->stack.data, sample->stack.size);
	op_put_bytes(out, &(uint64_t){ 0 }, room - sample->stack.size);
	op_put_u64(out, sample->stack.size);
	op_put_bytes(out, after, bytes + record->size - after);
	size = out->len - start;
	memcpy(out->str + start + offsetof(struct perf_event_header, size), &size, sizeof(size));
}

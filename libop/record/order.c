#include "libop/record/order.h"

#include "libop/record/input.h"
#include "libutil/encode.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/sort.h"

#define WRITE_SIZE (1 << 18)

struct entry {
	uint64_t time;
	uint32_t offset, size;
};

/* A sorted stretch of the file, in which each record follows its entry. */
struct run {
	struct entry next;
	op_input input;
};

struct op_order {
	const op_layout *layout;
	uint32_t memory;
	GString *bytes, *spare;
	struct entry *entries;
	size_t count, capacity;
	GArray *runs; /* oldest first */
	int file;
	uint64_t file_size;
};

static void clear_run(void *run)
{
	op_input_clear(&((struct run *)run)->input);
}

op_order *op_order_new(const op_layout *layout, uint32_t memory)
{
	op_order *order = g_new0(op_order, 1);

	order->layout = layout;
	order->memory = memory;
	order->bytes = g_string_new(NULL);
	order->spare = g_string_new(NULL);
	order->runs = g_array_new(false, false, sizeof(struct run));
	g_array_set_clear_func(order->runs, clear_run);
	order->file = -1;
	return order;
}

void op_order_free(op_order *order)
{
	g_string_free(order->bytes, true);
	g_string_free(order->spare, true);
	g_free(order->entries);
	g_array_unref(order->runs);
	op_close(&order->file);
	g_free(order);
}

/* Reads the next entry of @run, or drops the run at its end. */
static bool advance(op_order *order, struct run *run, GError **error)
{
	const void *entry = op_input_peek(&run->input, sizeof(run->next));

	if (entry) {
		memcpy(&run->next, entry, sizeof(run->next));
		return op_input_skip(&run->input, sizeof(run->next));
	}
	if (!op_input_check(&run->input, error))
		return false;
	g_array_remove_index(order->runs, run - (struct run *)order->runs->data);
	return true;
}

static bool write_entries(op_order *order, GError **error)
{
	GString *out = g_string_truncate(order->spare, 0);

	for (size_t i = 0; i < order->count; i++) {
		const struct entry *entry = &order->entries[i];

		op_put_bytes(out, entry, sizeof(*entry));
		op_put_bytes(out, order->bytes->str + entry->offset, entry->size);
		if (out->len < WRITE_SIZE && i + 1 < order->count)
			continue;
		if (!op_write_fully(order->file, out->str, out->len, "records to sort in $TMPDIR",
				    error))
			return false;
		order->file_size += out->len;
		g_string_truncate(out, 0);
	}
	return true;
}

static bool spill(op_order *order, GError **error)
{
	struct run run = { 0 };
	uint64_t start;

	if (!order->runs->len) {
		op_close(&order->file);
		order->file = op_open_scratch_file(error);
		order->file_size = 0;
	}
	start = order->file_size;
	op_sort_by_key(order->entries, order->count, sizeof(struct entry));
	if (order->file < 0 || !write_entries(order, error))
		return false;
	order->count = 0;
	g_string_truncate(order->bytes, 0);
	run.input = op_input_over(order->file, start, order->file_size);
	g_array_append_val(order->runs, run);
	return advance(order, &g_array_index(order->runs, struct run, order->runs->len - 1), error);
}

bool op_order_add(op_order *order, const struct op_record *record, uint64_t time, GError **error)
{
	if (order->count == order->capacity) {
		order->capacity = MAX(2 * order->capacity, 1024);
		order->entries = g_renew(struct entry, order->entries, order->capacity);
	}
	order->entries[order->count++] = (struct entry){ time, order->bytes->len, record->size };
	op_put_bytes(order->bytes, record->bytes, record->size);
	return order->bytes->len < order->memory || spill(order, error);
}

static struct run *earliest_run(const op_order *order, uint64_t limit)
{
	struct run *runs = (struct run *)order->runs->data, *earliest = NULL;

	for (unsigned i = 0; i < order->runs->len; i++)
		if (earliest ? runs[i].next.time < earliest->next.time : runs[i].next.time <= limit)
			earliest = &runs[i];
	return earliest;
}

/* Forgets the first @count entries and their bytes. */
static void drop(op_order *order, size_t count)
{
	GString *kept = g_string_truncate(order->spare, 0);

	order->count -= count;
	for (size_t i = 0; i < order->count; i++) {
		struct entry entry = order->entries[count + i];

		order->entries[i] = (struct entry){ entry.time, kept->len, entry.size };
		op_put_bytes(kept, order->bytes->str + entry.offset, entry.size);
	}
	order->spare = order->bytes;
	order->bytes = kept;
}

static bool give(const op_order *order, const void *bytes, size_t size, op_record_sink *sink,
		 void *data, GError **error)
{
	struct op_record record;

	return op_record_decode(order->layout, bytes, size, &record, error) &&
	       sink(&record, data, error);
}

static bool give_from_run(op_order *order, struct run *run, op_record_sink *sink, void *data,
			  GError **error)
{
	const void *bytes = op_input_peek(&run->input, run->next.size);

	if (!bytes)
		return op_fail(error, OP_ERROR_SYSTEM, "cannot read back records from $TMPDIR");
	return give(order, bytes, run->next.size, sink, data, error) &&
	       op_input_skip(&run->input, run->next.size) && advance(order, run, error);
}

bool op_order_release(op_order *order, uint64_t limit, op_record_sink *sink, void *data,
		      GError **error)
{
	size_t given = 0;
	bool ok = true;

	op_sort_by_key(order->entries, order->count, sizeof(struct entry));
	while (ok) {
		const struct entry *entry = given < order->count ? &order->entries[given] : NULL;
		struct run *run = earliest_run(order, entry ? MIN(limit, entry->time) : limit);

		if (run) {
			ok = give_from_run(order, run, sink, data, error);
		} else if (entry && entry->time <= limit) {
			ok = give(order, order->bytes->str + entry->offset, entry->size, sink, data,
				  error);
			given++;
		} else {
			break;
		}
	}
	if (given)
		drop(order, given);
	return ok;
}

/* Samples as JSON objects, one on a line. */
#include "pe_profiling/opscript/script_stream.h"

static void write_place(op_json *json, uint64_t address, const struct op_place *place)
{
	op_json_address(json, "ip", address);
	op_json_string(json, "image", place->image);
	op_json_string(json, "symbol", place->symbol);
}

static void write_stack(op_json *json, op_script_stream *stream, uint64_t ip)
{
	op_json_open(json, "stack", '[');
	for (uint32_t i = 0; i < MAX(stream->frames.len, 1); i++) {
		op_json_open(json, NULL, '{');
		write_place(json, i ? stream->frames.addresses[i] : ip,
			    op_script_stream_place(stream, i));
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

static void write_branches(op_json *json, struct op_cursor branches)
{
	op_json_open(json, "branches", '[');
	while (op_cursor_left(&branches)) {
		struct op_branch branch = op_next_branch(&branches);

		op_json_open(json, NULL, '{');
		op_json_address(json, "from", branch.from);
		op_json_address(json, "to", branch.to);
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}

/* Members that only some recordings have. */
static void write_extras(op_json *json, const struct perf_event_attr *attr,
			 const struct op_sample *sample)
{
	struct op_sample_rest rest = op_sample_decode_rest(attr, sample);
	const struct {
		uint64_t type;
		const char *key;
		void (*write)(op_json *json, const char *key, uint64_t value);
		uint64_t value;
	} extras[] = {
		{ PERF_SAMPLE_ADDR, "address", op_json_address, sample->address },
		{ PERF_SAMPLE_PHYS_ADDR, "physical_address", op_json_address,
		  rest.physical_address },
		{ PERF_SAMPLE_WEIGHT_TYPE, "weight", op_json_number, rest.weight },
		{ PERF_SAMPLE_DATA_SRC, "data_source", op_json_address, rest.data_source },
		{ PERF_SAMPLE_TRANSACTION, "transaction", op_json_address, rest.transaction },
		{ PERF_SAMPLE_CGROUP, "cgroup", op_json_number, rest.cgroup },
		{ PERF_SAMPLE_DATA_PAGE_SIZE, "data_page_size", op_json_number,
		  rest.data_page_size },
		{ PERF_SAMPLE_CODE_PAGE_SIZE, "code_page_size", op_json_number,
		  rest.code_page_size },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(extras); i++)
		if (attr->sample_type & extras[i].type)
			extras[i].write(json, extras[i].key, extras[i].value);
	if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		write_branches(json, sample->branches);
}

static void write_if(op_json *json, const char *key, bool known, uint64_t number)
{
	if (known)
		op_json_number(json, key, number);
	else
		op_json_string(json, key, NULL);
}

void op_write_sample_json(op_script_stream *stream, const struct op_record *sample,
			  const struct op_thread *thread)
{
	const struct op_stream_event *event =
		op_layout_event(stream->recording->layout, sample->event);
	op_json json = { .out = stream->out };

	op_json_open(&json, NULL, '{');
	op_json_string(&json, "event", event->name);
	write_if(&json, "time", event->attr.sample_type & PERF_SAMPLE_TIME, sample->time);
	write_if(&json, "cpu", sample->cpu != OP_NONE, sample->cpu);
	op_json_signed(&json, "pid", (int32_t)sample->pid);
	op_json_signed(&json, "tid", (int32_t)sample->tid);
	op_json_string(&json, "comm", *thread->name ? thread->name : NULL);
	op_json_number(&json, "period", sample->sample.period);
	write_place(&json, sample->sample.ip, op_script_stream_place(stream, 0));
	write_stack(&json, stream, sample->sample.ip);
	op_json_open(&json, "fields", '{');
	if (event->attr.type == PERF_TYPE_TRACEPOINT)
		op_tracepoints_write_fields(stream->tracepoints, sample, &json);
	op_json_close(&json, '}');
	write_extras(&json, &event->attr, &sample->sample);
	op_json_close(&json, '}');
	putc_unlocked('\n', stream->out);
}

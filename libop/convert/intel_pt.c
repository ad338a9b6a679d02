#include "libop/convert/intel_pt.h"

#include "libutil/error.h"

#define TRACE_TYPE_INTEL_PT 1
/* No real code runs this many instructions without a branch that the trace must decide. */
#define LONGEST_WITHOUT_TRACE (1 << 20)
#define LONGEST_READ_AHEAD 128
#define PSB "\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82"

/* The words of perf's AUXTRACE_INFO record. */
enum {
	INFO_PMU_TYPE,
	INFO_TIME_SHIFT,
	INFO_TIME_MULTIPLIER,
	INFO_TIME_ZERO,
	INFO_HAS_TIME_ZERO,
	INFO_TSC_BIT,
	INFO_SNAPSHOTS = 8,
	INFO_MTC_FREQUENCY_BITS = 11,
	INFO_TSC_PER_CRYSTAL_NUMERATOR,
	INFO_TSC_PER_CRYSTAL_DENOMINATOR,
	INFO_NOMINAL_RATIO = 15,
	INFO_WORDS,
};

/* From "GenuineIntel,6,78,3". */
static void read_cpu(struct pt_config *config, const char *cpuid)
{
	g_auto(GStrv) fields = g_strsplit(cpuid ? cpuid : "", ",", -1);

	if (g_strv_length(fields) < 4 || strcmp(fields[0], "GenuineIntel") != 0)
		return;
	config->cpu = (struct pt_cpu){ pcv_intel, g_ascii_strtoull(fields[1], NULL, 10),
				       g_ascii_strtoull(fields[2], NULL, 10),
				       g_ascii_strtoull(fields[3], NULL, 10) };
	pt_cpu_errata(&config->errata, &config->cpu);
}

static uint64_t config_of(const op_layout *layout, uint64_t pmu_type)
{
	for (uint32_t i = 0; i < layout->events->len; i++)
		if (op_layout_event(layout, i)->attr.type == pmu_type)
			return op_layout_event(layout, i)->attr.config;
	return 0;
}

bool op_pt_setting_read(struct op_pt_setting *setting, const op_recording *recording,
			GError **error)
{
	size_t size = 0;
	const void *bytes =
		recording->trace_info ? g_bytes_get_data(recording->trace_info, &size) : NULL;
	struct op_cursor cur = op_cursor_over(bytes, size, recording->layout->swap);
	struct pt_config *config = &setting->config;
	uint64_t info[INFO_WORDS], asked, mtc_bits;

	if (op_cursor_u32(&cur) != TRACE_TYPE_INTEL_PT)
		return op_fail(error, OP_ERROR_INVALID,
			       "%s has no Intel PT trace; leave out --itrace, or record with "
			       "`perf record -e intel_pt//u`",
			       recording->name);
	op_cursor_u32(&cur);
	for (int i = 0; i < INFO_WORDS; i++)
		info[i] = op_cursor_u64(&cur); /* older releases have fewer */
	asked = config_of(recording->layout, info[INFO_PMU_TYPE]);
	mtc_bits = info[INFO_MTC_FREQUENCY_BITS];
	pt_config_init(config);
	read_cpu(config, recording->cpuid);
	config->mtc_freq = mtc_bits ? (asked & mtc_bits) >> __builtin_ctzll(mtc_bits) : 0;
	config->cpuid_0x15_ebx = info[INFO_TSC_PER_CRYSTAL_NUMERATOR];
	config->cpuid_0x15_eax = info[INFO_TSC_PER_CRYSTAL_DENOMINATOR];
	config->nom_freq = info[INFO_NOMINAL_RATIO];
	config->flags.variant.insn.enable_tick_events = 1;
	setting->are_snapshots = info[INFO_SNAPSHOTS];
	if (recording->timed && asked & info[INFO_TSC_BIT])
		setting->tsc = info[INFO_HAS_TIME_ZERO] ?
				       (struct op_tsc_conversion){ info[INFO_TIME_SHIFT],
								   info[INFO_TIME_MULTIPLIER],
								   info[INFO_TIME_ZERO] } :
				       recording->tsc;
	return true;
}

void op_pt_decoder_init(op_pt_decoder *decoder, struct op_pt_setting *setting,
			const struct op_trace *trace)
{
	*decoder = (op_pt_decoder){ .setting = setting, .trace = trace };
	decoder->task = decoder->next_task = (struct op_task_id){ trace->tid, trace->tid };
}

void op_pt_decoder_clear(op_pt_decoder *decoder)
{
	g_clear_pointer(&decoder->flow, pt_insn_free_decoder);
}

static void note_mode(op_pt_decoder *decoder, bool in_user_code)
{
	decoder->in_user_code = in_user_code;
	if (!in_user_code)
		decoder->task = decoder->next_task;
}

void op_pt_decoder_switch(op_pt_decoder *decoder, struct op_task_id task)
{
	decoder->next_task = task;
	note_mode(decoder, decoder->in_user_code);
}

static int read_code(uint8_t *out, size_t size, const struct pt_asid *space G_GNUC_UNUSED,
		     uint64_t address, void *data)
{
	op_pt_decoder *decoder = data;
	op_traced_code *code = &decoder->setting->code;
	struct op_process *process =
		address < decoder->setting->kernel_start ?
			op_tracker_thread(code->tracker, decoder->task.pid, decoder->task.tid)
				->process :
			NULL;

	size = op_traced_code_read(code, process, address, out, size);
	return size ? (int)size : -pte_nomap;
}

/* The kernel's formula, split so that it cannot overflow. */
static void reach_tsc(op_pt_decoder *decoder, uint64_t tsc)
{
	const struct op_tsc_conversion *by = &decoder->setting->tsc;
	uint64_t ticks = tsc + decoder->setting->tsc_offset, shift = by->shift % 64;
	uint64_t whole = ticks >> shift, part = ticks - (whole << shift);
	uint64_t time = by->zero + whole * by->multiplier + (part * by->multiplier >> shift);

	if (by->multiplier)
		decoder->position = MAX(decoder->position, MIN(time, UINT64_MAX - 1));
}

static const struct op_trace_stretch *stretch_of(const op_pt_decoder *decoder)
{
	return &g_array_index(decoder->trace->stretches, struct op_trace_stretch,
			      decoder->stretches_begun - 1);
}

/* Goes on from the next PSB packet, which the library may have read ahead of already. */
static void synchronise(op_pt_decoder *decoder)
{
	const struct op_trace_stretch *stretch = stretch_of(decoder);
	const char *start = decoder->setting->bytes + stretch->start, *found = NULL;
	uint64_t from = 0, tsc;

	pt_insn_get_offset(decoder->flow, &from);
	from = MAX(decoder->passed, from - MIN(from, LONGEST_READ_AHEAD));
	if (from < stretch->size)
		found = memmem(start + from, stretch->size - from, PSB, strlen(PSB));
	decoder->status = found ? pt_insn_sync_set(decoder->flow, found - start) : -pte_eos;
	decoder->passed = found ? found - start + 1 : 0;
	if (decoder->status >= 0 && !pt_insn_time(decoder->flow, &tsc, NULL, NULL))
		reach_tsc(decoder, tsc);
	note_mode(decoder, false);
}

static void begin_stretch(op_pt_decoder *decoder)
{
	struct op_pt_setting *setting = decoder->setting;
	struct pt_config config = setting->config;

	op_pt_decoder_clear(decoder);
	if (decoder->stretches_begun == decoder->trace->stretches->len) {
		decoder->position = UINT64_MAX;
		return;
	}
	setting->gaps.lost_data += decoder->stretches_begun++ > 0;
	config.begin = (uint8_t *)setting->bytes + stretch_of(decoder)->start;
	config.end = config.begin + stretch_of(decoder)->size;
	decoder->passed = 0;
	decoder->flow = pt_insn_alloc_decoder(&config);
	if (!decoder->flow) {
		setting->gaps.errors++;
		return;
	}
	pt_image_set_callback(pt_insn_get_image(decoder->flow), read_code, decoder);
	synchronise(decoder);
}

static void read_event(op_pt_decoder *decoder)
{
	const struct pt_event *event = &decoder->event;
	uint64_t offset = 0;

	decoder->status = pt_insn_event(decoder->flow, &decoder->event, sizeof(decoder->event));
	decoder->has_event = decoder->status >= 0;
	if (!decoder->has_event)
		return;
	pt_insn_get_offset(decoder->flow, &offset);
	if (event->status_update)
		decoder->passed = offset;
	if (event->has_tsc)
		reach_tsc(decoder, event->tsc);
	if (event->type == ptev_enabled && !decoder->setting->tsc.multiplier)
		decoder->position = MIN(stretch_of(decoder)->trace_offset + offset, UINT64_MAX - 1);
}

static void apply_event(op_pt_decoder *decoder)
{
	const struct pt_event *event = &decoder->event;

	decoder->has_event = false;
	decoder->setting->gaps.overflows += event->type == ptev_overflow;
	if (event->type == ptev_disabled || event->type == ptev_async_disabled ||
	    event->type == ptev_overflow)
		note_mode(decoder, false);
}

static bool is_stuck(op_pt_decoder *decoder)
{
	uint64_t before = decoder->offset_before;

	return ++decoder->steps % LONGEST_WITHOUT_TRACE == 0 &&
	       !pt_insn_get_offset(decoder->flow, &decoder->offset_before) &&
	       decoder->offset_before == before;
}

static bool take_instruction(op_pt_decoder *decoder, GError **error)
{
	const struct op_pt_setting *setting = decoder->setting;
	struct pt_insn instruction = { .iclass = ptic_error };
	struct op_record sample;

	decoder->status = is_stuck(decoder) ?
				  -pte_bad_insn :
				  pt_insn_next(decoder->flow, &instruction, sizeof(instruction));
	/* It may have run, though the way on from it is unknown. */
	if (decoder->status < 0 && instruction.iclass == ptic_error)
		return true;
	note_mode(decoder, instruction.ip < setting->kernel_start);
	sample = (struct op_record){
		.type = PERF_RECORD_SAMPLE,
		.misc = decoder->in_user_code ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL,
		.event = setting->event,
		.pid = decoder->task.pid,
		.tid = decoder->task.tid,
		.cpu = decoder->trace->cpu,
		.time = setting->tsc.multiplier ? decoder->position : 0,
		.sample = { .ip = instruction.ip, .period = 1 },
	};
	return setting->sink(&sample, setting->data, error);
}

static void skip_gap(op_pt_decoder *decoder)
{
	if (decoder->status == -pte_nomap)
		decoder->setting->gaps.missing_code++;
	else
		decoder->setting->gaps.errors++;
	synchronise(decoder);
}

bool op_pt_decoder_run(op_pt_decoder *decoder, uint64_t limit, GError **error)
{
	while (decoder->position < limit) {
		if (decoder->has_event)
			apply_event(decoder);
		else if (!decoder->flow || decoder->status == -pte_eos)
			begin_stretch(decoder);
		else if (decoder->status < 0)
			skip_gap(decoder);
		else if (decoder->status & pts_event_pending)
			read_event(decoder);
		else if (decoder->status & pts_eos)
			decoder->status = -pte_eos;
		else if (!take_instruction(decoder, error))
			return false;
	}
	return true;
}

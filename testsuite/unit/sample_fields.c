/* Each field of a sample alone, in random company and with all others, in both byte orders. */
#include "testsuite/unit/perf_file.h"
#include "testsuite/unit/unit.h"

#define WORD sizeof(uint64_t)
#define BIT(name) PERF_SAMPLE_##name
#define ALL_FIELDS ((BIT(WEIGHT_STRUCT) << 1) - 1)
#define LIST_LENGTH 3

/* No two fields, or bytes of one, are alike. */
static uint64_t value_of(uint64_t field)
{
	return UINT64_C(0x0102030405060780) + __builtin_ctzll(field);
}

static void put_words(perf_file *file, uint64_t field, unsigned count)
{
	for (unsigned i = 0; file->attr.sample_type & field && i < count; i++)
		perf_file_put(file, value_of(field), WORD);
}

/* A list of @words, after its @header. */
static void put_list(perf_file *file, uint64_t field, uint64_t header, unsigned words)
{
	if (file->attr.sample_type & field)
		perf_file_put(file, header, WORD);
	put_words(file, field, words);
}

static void put_halves(perf_file *file, uint64_t field, uint32_t first, uint32_t second)
{
	if (file->attr.sample_type & field) {
		perf_file_put(file, first, 4);
		perf_file_put(file, second, 4);
	}
}

/* In the order of perf_event_open(2). */
static void put_sample(perf_file *file)
{
	perf_file_begin(file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
	put_words(file, BIT(IDENTIFIER), 1);
	put_words(file, BIT(IP), 1);
	put_halves(file, BIT(TID), 1001, 1002);
	put_words(file, BIT(TIME), 1);
	put_words(file, BIT(ADDR), 1);
	put_words(file, BIT(ID), 1);
	put_words(file, BIT(STREAM_ID), 1);
	put_halves(file, BIT(CPU), 7, 0);
	put_words(file, BIT(PERIOD), 1);
	put_list(file, BIT(READ), LIST_LENGTH, 1 + 2 * LIST_LENGTH);
	put_list(file, BIT(CALLCHAIN), LIST_LENGTH, LIST_LENGTH);
	put_halves(file, BIT(RAW), 4, 0x11223344);
	put_list(file, BIT(BRANCH_STACK), LIST_LENGTH, 1 + 3 * LIST_LENGTH);
	put_list(file, BIT(REGS_USER), PERF_SAMPLE_REGS_ABI_64, LIST_LENGTH);
	put_list(file, BIT(STACK_USER), (LIST_LENGTH + 1) * WORD, LIST_LENGTH + 1);
	put_list(file, BIT(STACK_USER), LIST_LENGTH * WORD, 0);
	put_words(file, BIT(WEIGHT_TYPE), 1);
	put_words(file, BIT(DATA_SRC), 1);
	put_words(file, BIT(TRANSACTION), 1);
	put_list(file, BIT(REGS_INTR), PERF_SAMPLE_REGS_ABI_64, LIST_LENGTH);
	put_words(file, BIT(PHYS_ADDR), 1);
	put_words(file, BIT(CGROUP), 1);
	put_words(file, BIT(DATA_PAGE_SIZE), 1);
	put_words(file, BIT(CODE_PAGE_SIZE), 1);
	put_list(file, BIT(AUX), LIST_LENGTH * WORD, LIST_LENGTH);
	perf_file_end(file);
}

static void check_word(uint64_t type, uint64_t field, uint64_t found)
{
	g_assert_cmphex(found, ==, type & field ? value_of(field) : 0);
}

static void check_list(uint64_t type, uint64_t field, struct op_cursor list, size_t words)
{
	g_assert_cmpuint(list.size, ==, type & field ? words * WORD : 0);
	op_cursor_seek(&list, list.size - WORD);
	check_word(type, field, op_cursor_u64(&list));
}

static void check_rest(uint64_t type, struct op_sample_rest rest)
{
	uint64_t weight = type & BIT(WEIGHT_TYPE) ? value_of(BIT(WEIGHT_TYPE)) : 0;

	g_assert_cmphex(rest.weight, ==, type & BIT(WEIGHT_STRUCT) ? (uint32_t)weight : weight);
	check_word(type, BIT(DATA_SRC), rest.data_source);
	check_word(type, BIT(TRANSACTION), rest.transaction);
	check_list(type, BIT(REGS_INTR), rest.interrupt_regs, LIST_LENGTH);
	check_word(type, BIT(PHYS_ADDR), rest.physical_address);
	check_word(type, BIT(CGROUP), rest.cgroup);
	check_word(type, BIT(DATA_PAGE_SIZE), rest.data_page_size);
	check_word(type, BIT(CODE_PAGE_SIZE), rest.code_page_size);
	check_list(type, BIT(AUX), rest.aux, LIST_LENGTH);
}

static void check_sample(const struct perf_event_attr *attr, const struct op_record *record)
{
	struct op_sample sample = record->sample;
	uint64_t type = attr->sample_type;

	check_word(type, type & BIT(ID) ? BIT(ID) : BIT(IDENTIFIER), record->id);
	check_word(type, BIT(IP), sample.ip);
	g_assert_cmpuint(record->pid, ==, type & BIT(TID) ? 1001 : 0);
	g_assert_cmpuint(record->tid, ==, type & BIT(TID) ? 1002 : 0);
	check_word(type, BIT(TIME), record->time);
	check_word(type, BIT(ADDR), sample.address);
	g_assert_cmpuint(record->cpu, ==, type & BIT(CPU) ? 7 : OP_NONE);
	g_assert_cmpuint(sample.period, ==,
			 type & BIT(PERIOD) ? value_of(BIT(PERIOD)) : attr->sample_period);
	check_list(type, BIT(READ), sample.read, 2 + 2 * LIST_LENGTH);
	check_list(type, BIT(CALLCHAIN), sample.callchain, LIST_LENGTH);
	g_assert_cmphex(op_cursor_u32(&sample.raw), ==, type & BIT(RAW) ? 0x11223344 : 0);
	check_list(type, BIT(BRANCH_STACK), sample.branches, (size_t)3 * LIST_LENGTH);
	check_list(type, BIT(REGS_USER), sample.regs, LIST_LENGTH);
	check_list(type, BIT(STACK_USER), sample.stack, LIST_LENGTH);
	check_rest(type, op_sample_decode_rest(attr, &sample));
}

static void round_trip(const char *directory, uint64_t type, bool swap)
{
	g_auto(perf_file) file = perf_file_new(swap);
	g_autoptr(op_recording) recording = NULL;
	g_autoptr(GString) header = NULL;
	struct op_record record;

	file.attr.sample_type = type;
	file.attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_ID;
	file.attr.branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX;
	file.attr.sample_regs_user = 0x10101;
	file.attr.sample_regs_intr = 0x7;
	header = perf_file_bytes(&file, true);
	recording = perf_file_open(directory, header->str, header->len, NULL);
	put_sample(&file);
	g_assert_true(op_record_decode(recording->layout, file.records->str, file.records->len,
				       &record, NULL));
	check_sample(&file.attr, &record);
}

UNIT_TEST(sample_fields, round_trip)
{
	const char *directory = unit_directory();

	for (int swap = 0; swap < 2; swap++) {
		for (uint64_t field = 1; field & ALL_FIELDS; field <<= 1)
			round_trip(directory, field, swap);
		for (int i = 0; i < 200; i++)
			round_trip(directory, (uint32_t)g_test_rand_int() & ALL_FIELDS, swap);
		round_trip(directory, ALL_FIELDS, swap);
	}
}

/* The syntax of event specifications, and the terms of PMUs. */
#include <inttypes.h>

#include "libop/event/event_spec.h"
#include "libop/event/resolver.h"
#include "testsuite/unit/unit.h"

#define ROUNDS 2000
#define PICK(choices) ((choices)[g_test_rand_int_range(0, G_N_ELEMENTS(choices))])

static uint64_t random_u64(void)
{
	return (uint64_t)(uint32_t)g_test_rand_int() << 32 | (uint32_t)g_test_rand_int();
}

static void append_number(GString *text, uint64_t number)
{
	g_string_append_printf(text, g_test_rand_bit() ? "%" PRIu64 : "0x%" PRIx64, number);
}

/* Spells the same request in any of the ways that the syntax allows. */
static void spell(GString *text, const op_event_spec *spec, bool has_count)
{
	bool mask_first = spec->mask && g_test_rand_bit(), by_letter = g_test_rand_bit();

	g_string_append(text, spec->head);
	if (mask_first)
		g_string_append_printf(text, ":%s", spec->mask);
	if (has_count)
		g_string_append(text, g_test_rand_bit() ? ":" : " : ");
	if (spec->count)
		append_number(text, spec->count);
	if (!mask_first)
		g_string_append_printf(text, ":%s", spec->mask ? spec->mask : "");
	if (by_letter)
		g_string_append_printf(text, ":%s%s", spec->kernel ? "k" : "",
				       spec->user ? "u" : "");
	else
		g_string_append_printf(text, ":%d:%d", spec->kernel, spec->user);
	if (spec->precise)
		g_string_append_printf(text, ":%.*s", (int)spec->precise, "ppp");
}

UNIT_TEST(event_spec, every_spelling_reads_back)
{
	static char *const heads[] = { "cycles", "A.B", "r1a8", "cpu/event=1,name='a:b',inv/",
				       "ibs_op//" };
	static char *const masks[] = { NULL, "any", "4K", "L3_MISS", "kupo" };

	for (int round = 0; round < ROUNDS; round++) {
		bool has_count = g_test_rand_bit();
		int modes = g_test_rand_int_range(1, 4);
		const op_event_spec wanted = {
			.head = PICK(heads),
			.mask = PICK(masks),
			.count = has_count && g_test_rand_bit() ? random_u64() >> 1 | 1 : 0,
			.kernel = modes & 1,
			.user = modes & 2,
			.precise = g_test_rand_int_range(0, 4),
		};
		g_autoptr(GString) list = g_string_new("faults, ");
		g_autoptr(GError) error = NULL;
		g_auto(op_event_spec) spec = { 0 };
		g_auto(GStrv) items = NULL;

		spell(list, &wanted, has_count);
		items = op_split_event_list(g_string_append(list, ",,cs")->str);
		g_assert_cmpuint(g_strv_length(items), ==, 3);
		op_event_spec_parse(items[1], has_count, &spec, &error);
		g_assert_no_error(error);
		g_assert_cmpstr(spec.head, ==, wanted.head);
		g_assert_cmpstr(spec.word ? spec.word : spec.mask, ==, wanted.mask);
		g_assert_cmpuint(spec.count, ==, wanted.count);
		g_assert_cmpuint(spec.kernel | spec.user << 1, ==, modes);
		g_assert_cmpuint(spec.precise, ==, wanted.precise);
	}
}

static void add_file(const char *root, const char *name, const char *text)
{
	g_autofree char *path = g_strconcat("bus/event_source/devices/", name, NULL);

	unit_write(root, path, text, -1);
}

static const char *make_host(void)
{
	static const char *const files[][2] = {
		{ "cpu/type", "4\n" },
		{ "cpu/format/event", "config:0-7,32-35\n" },
		{ "cpu/format/ldlat", "config1:0-15\n" },
		{ "cpu/format/inv", "config:23\n" },
		{ "cpu/events/mem-loads", "event=0xcd,ldlat=3\n" },
		{ "cpu/events/watch", "event=7,ldlat=?\n" },
		{ "uncore_imc_2/type", "12\n" },
		{ "uncore_imc_2/alias", "uncore_type_6_2\n" },
		{ "uncore_imc_10/type", "20\n" },
		{ "uncore_imc_free_0/type", "30\n" },
	};
	const char *root = unit_directory();

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		add_file(root, files[i][0], files[i][1]);
	unit_write(root, "events/sched/sched_exit/format", "name: sched_exit\nID: 7\n", -1);
	unit_write(root, "events/sched/sched_fork/format", "name: sched_fork\nID: 8\n", -1);
	unit_write(root, "events/sched/enable", "0\n", -1);
	g_setenv("SYSFS_PATH", root, true);
	g_setenv("TRACEFS_PATH", root, true);
	return root;
}

static void leave_host(void)
{
	g_unsetenv("SYSFS_PATH");
	g_unsetenv("TRACEFS_PATH");
}

/* TYPE:CONFIG:CONFIG1 of each encoding, or the error.  The CPU has no table. */
static char *encode(const char *list)
{
	g_autoptr(op_resolver) resolver = op_resolver_new("Nobody-1-1");
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) events = op_resolve_events(resolver, (char *[]){ (char *)list, NULL },
							OP_FOR_SAMPLING, &error);
	GString *text = g_string_new(events ? "" : error->message);

	g_assert_true(!events != !error);
	for (unsigned i = 0; events && i < events->len; i++) {
		const struct op_event *event = events->pdata[i];

		g_assert_cmpuint(event->encodings->len, >, 0);
		g_assert_cmpuint(event->period, >, 0);
		for (unsigned j = 0; j < event->encodings->len; j++) {
			const struct op_encoding *encoding = op_event_encoding(event, j);

			g_string_append_printf(text, "%u:%" PRIx64 ":%" PRIx64 " ", encoding->type,
					       encoding->config[0], encoding->config[1]);
		}
	}
	return g_strchomp(g_string_free(text, false));
}

UNIT_TEST(event_spec, known_encodings_and_refusals)
{
	static const char *const cases[][2] = {
		{ "Instructions,r1A8:u,instructions", "0:1:0 4:1a8:0" },
		{ "L1-dcache-load-misses,llc-stores,l1i-prefetch-miss",
		  "3:10000:0 3:102:0 3:10201:0" },
		{ "cpu/event=0x1c0,inv/u", "4:1008000c0:0" },
		{ "CPU/ Event = 010 /", "4:a:0" },
		{ "cpu/ldlat=30,mem-loads/,mem-loads", "4:cd:1e 4:cd:3" },
		{ "cpu/watch,ldlat=2/,cpu/r1a8/", "4:7:2 4:1a8:0" },
		{ "imc/config=5/", "12:5:0 20:5:0" },
		{ "uncore_type_6_2//,*free*//", "12:0:0 30:0:0" },
		{ "cpu/cycles,period=5/,cs/name=x/", "0:0:0 1:3:0" },
		{ "sched:*", "2:7:0 2:8:0" },
		{ "sched:sched_fork:5:0:1:0", "2:8:0" },
		{ "cpu/watch/", "Event watch needs a value for ldlat*" },
		{ "cpu/event=0x1000/", "Value 0x1000 is too big*the most is 0xfff\n*" },
		{ "cpu/evnet=1/", "Unknown term evnet*Did you mean event?\n*" },
		{ "cpu/cycles,inv/", "Unknown term inv*" },
		{ "cpu/watch,mem-loads/", "*two events*" },
		{ "cpu/event=1,cs", "*closing slash*" },
		{ "cpu/period=0/", "Invalid value in term period=0*" },
		{ "uncore_imc_3//", "Cannot find PMU uncore_imc_3\nDid you mean uncore_imc_2*" },
		{ "iTLB-stores", "Cannot find event iTLB-stores\nDid you mean dTLB-stores*" },
		{ "sched:sched_frok",
		  "Cannot find event sched:sched_frok\nDid you mean sched:sched_fork*" },
		{ "cycles:0", "Invalid count for event cycles:0*" },
		{ "cycles:100k", "Invalid event part 100k\n*" },
		{ "{cycles,cs}", "Events cannot be grouped*" },
		{ "cycles:-5", "Invalid count*" },
		{ "cycles:99999999999999999999", "Invalid count*" },
		{ "cycles:pppp", "Invalid event part pppp*" },
		{ "cycles:1:0:x", "Invalid event part x*" },
		{ "cycles:1:0:0:0", "*excludes both*" },
		{ "cycles:1:2", "Cannot find unit mask 2 for cycles*" },
	};

	make_host();
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *result = encode(cases[i][0]);

		if (!g_pattern_match_simple(cases[i][1], result))
			g_assert_cmpstr(result, ==, cases[i][1]);
	}
	leave_host();
}

/* encode() checks that there are usable events or an error, and never both. */
UNIT_TEST(event_spec, any_text_resolves_or_is_refused)
{
	static const char *const pieces[] = { "cpu",	   "/",	     "/", ":",	":",	",",
					      "=",	   "event",  "u", "pp", "0",	"0x1f",
					      "*",	   ".",	     "'", " ",	"name", "sched",
					      "mem-loads", "cycles", "r", "-",	"?",	"\\",
					      "\xff",	   ".." };

	make_host();
	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(GString) list = g_string_new(NULL);

		for (int count = g_test_rand_int_range(0, 8); count > 0; count--)
			g_string_append(list, PICK(pieces));
		g_free(encode(list->str));
	}
	leave_host();
}

UNIT_TEST(event_spec, a_value_fills_its_bits_from_the_lowest)
{
	const char *root = make_host();

	for (int round = 0; round < ROUNDS / 10; round++) {
		int low = g_test_rand_int_range(0, 30), width = g_test_rand_int_range(1, 10);
		int high = g_test_rand_int_range(40, 55), high_width = g_test_rand_int_range(1, 10);
		uint64_t value = random_u64() >> (64 - width - high_width);
		g_autofree char *format = g_strdup_printf(
			"config1:%d-%d,%d-%d\n", low, low + width - 1, high, high + high_width - 1);
		g_autofree char *list = g_strdup_printf("cpu/field=%" PRIu64 "/,cpu/field=%d/",
							value, 1 << (width + high_width));
		g_autofree char *wanted =
			g_strdup_printf("4:0:%" PRIx64, (value & ((1U << width) - 1)) << low |
								value >> width << high);
		g_autofree char *refusal = NULL;
		g_autofree char *result = NULL;

		add_file(root, "cpu/format/field", format);
		refusal = encode(list);
		g_assert_nonnull(strstr(refusal, "too big"));
		*strchr(list, ',') = '\0';
		result = encode(list);
		g_assert_cmpstr(result, ==, wanted);
	}
	leave_host();
}

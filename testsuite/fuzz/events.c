/*
 * Strings: event specifications, a profile specification, and each of the files below.
 */
#include "libop/event/lookup.h"
#include "libop/event/vendor_json.h"
#include "libop/image/cxx_names.h"
#include "libop/profile/spec.h"
#include "testsuite/fuzz/fuzz.h"

#define TYPE "i386/fuzz"
#define PMU "sys/bus/event_source/devices/unit/"

static const char *const files[] = {
	"tables/" TYPE "/events",
	"tables/" TYPE "/unit_masks",
	PMU "format/event",
	PMU "events/alias",
	"vendor.json",
	PMU "events/alias.scale",
	PMU "cpumask",
	"tracing/events/sched/sched_switch/format",
};

static void try_profile_spec(const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, " ", 0), before = NULL, after = NULL;
	g_autoptr(op_spec) spec = NULL;

	g_strfreev(op_split_names(text));
	if (op_spec_split(words, &before, &after, NULL))
		spec = op_spec_parse(after, NULL);
	if (!spec)
		return;
	op_spec_allows_images(spec, "/usr/bin/app", "/usr/lib/libc.so.6");
	op_spec_allows_context(spec, (struct op_spec_context){ "cpu-clock", .tid = 1 });
}

static void try_event_specs(const char *list)
{
	g_autoptr(op_resolver) resolver = op_resolver_new_for(op_catalog_new_for_type(TYPE));
	char *lists[] = { (char *)list, NULL };

	for (enum op_event_use use = OP_FOR_SAMPLING; use <= OP_FOR_COUNTING; use++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(GPtrArray) events = op_resolve_events(resolver, lists, use, &error);

		g_assert_true(!events != !error);
	}
}

void fuzz_events(struct op_cursor input)
{
	g_autoptr(op_vendor_events) vendor = op_vendor_events_new(true);
	const char *list = op_cursor_string(&input);

	g_setenv("OPROFILE_EVENTS_DIR", "tables", false);
	g_setenv("SYSFS_PATH", "sys", false);
	g_setenv("TRACEFS_PATH", "tracing", false);
	try_profile_spec(op_cursor_string(&input));
	fuzz_write(PMU "type", op_cursor_over("9", 1, false));
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		fuzz_write_text(files[i], &input);
	try_event_specs(list);
	op_vendor_events_read(vendor, "vendor.json", "cpu", NULL);
}

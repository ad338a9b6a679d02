/*
 * Strings: event specifications, a profile specification, an `events` file, its `unit_masks`, a
 * PMU's format and alias in sysfs, and a vendor's JSON.
 */
#include "libop/event/lookup.h"
#include "libop/event/vendor_json.h"
#include "libop/image/cxx_names.h"
#include "libop/profile/spec.h"
#include "testsuite/fuzz/fuzz.h"

#define TYPE "i386/fuzz"
#define PMU "sys/bus/event_source/devices/unit/"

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
	op_spec_allows_word(spec, OP_SPEC_EVENT, "cpu-clock");
	op_spec_allows_number(spec, OP_SPEC_TID, 1);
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
	try_profile_spec(op_cursor_string(&input));
	fuzz_write_text("tables/" TYPE "/events", &input);
	fuzz_write_text("tables/" TYPE "/unit_masks", &input);
	fuzz_write(PMU "type", op_cursor_over("9", 1, false));
	fuzz_write_text(PMU "format/event", &input);
	fuzz_write_text(PMU "events/alias", &input);
	fuzz_write_text("vendor.json", &input);
	try_event_specs(list);
	op_vendor_events_read(vendor, "vendor.json", "cpu", NULL);
}

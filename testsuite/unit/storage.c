#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "libop/session/journal.h"
#include "libop/session/merge.h"
#include "libop/session/sample_file.h"
#include "libop/session/sample_path.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "testsuite/unit/unit.h"

static uint32_t below(uint32_t limit)
{
	return g_test_rand_int_range(0, (int32_t)limit);
}

static void add_random_samples(op_session *session, int count)
{
	static const char *const paths[] = { "/bin/a", "/lib/b c.so", "/{dep}/\n\xff" };

	while (count--) {
		uint32_t event = op_session_add_event(
			session,
			(struct op_session_event){ .name = "tick", .count = 1 + below(2) });
		uint32_t task =
			op_session_add_task(session, (struct op_task){ .app = paths[below(3)],
								       .tgid = 4194304,
								       .tid = below(3) });
		uint32_t stack = OP_NONE;

		for (uint32_t depth = 1 + below(4); depth; depth--) {
			uint32_t image = op_session_add_image(
				session, (struct op_session_image){ .path = paths[below(3)] });
			uint32_t site = op_session_add_site(session, image,
							    (uint64_t)below(8) << 30, depth > 1);

			if (below(2))
				session->sites.rows[site].symbol = op_session_add_symbol(
					session, (struct op_session_symbol){ paths[below(3)],
									     below(4), image, 9 });
			stack = op_session_add_stack(session, stack, site);
		}
		op_session_count(
			session,
			(struct op_count){ op_session_add_context(session, event, task, below(512)),
					   stack, (uint64_t)(1 + below(9)) << below(36),
					   below(1000) });
	}
}

static char *describe(const op_session *session)
{
	GString *text = g_string_new(NULL);

	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		const struct op_context *context = &session->contexts.rows[count->context];
		const struct op_task *task = &session->tasks.rows[context->task];

		g_string_append_printf(text, "\n%" PRIu64 " %" PRIu64 " %" PRIu64 " %s %u %u %u",
				       count->samples, count->period,
				       session->events.rows[context->event].count, task->app,
				       task->tgid, task->tid, context->cpu);
		for (uint32_t at = count->stack; at != OP_NONE;
		     at = session->stacks.rows[at].caller) {
			const struct op_site *site = op_stack_site(session, at);

			g_string_append_printf(text, " %s+%" PRIx64 "=%s",
					       session->images.rows[site->image].path, site->key,
					       site->symbol == OP_NONE ?
						       "?" :
						       session->symbols.rows[site->symbol].name);
		}
	}
	return g_string_free(text, false);
}

/* Writes a journal in several chunks, and lists what the session held after each. */
static GString *write_journal(GPtrArray *states)
{
	op_autofd dir = open(unit_directory(), O_DIRECTORY);
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_journal) journal = NULL;

	op_session_add_run(session, (struct op_run){ .command = "a b" });
	journal = op_journal_create(dir, session, NULL);
	g_ptr_array_add(states, describe(session));
	for (int chunk = 0; chunk < 4; chunk++) {
		add_random_samples(session, 8);
		g_assert_true(op_journal_flush(journal, NULL));
		g_ptr_array_add(states, describe(session));
	}
	return op_read_file(dir, OP_JOURNAL_PATH, NULL);
}

static char *read_journal(const char *bytes, size_t size, GError **error)
{
	op_autofd fd = memfd_create("journal", 0);
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(GHashTable) stamps = NULL;

	g_assert_cmpint(pwrite(fd, bytes, size, 0), ==, size);
	op_journal_read(fd, session, &stamps, error);
	return describe(session);
}

UNIT_TEST(journal, yields_the_last_whole_chunk_wherever_it_is_cut)
{
	g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) bytes = write_journal(states);
	unsigned reached = 0;

	for (size_t size = 12; size <= bytes->len; size++) {
		g_autoptr(GError) error = NULL;
		g_autofree char *read = read_journal(bytes->str, size, &error);

		g_assert_no_error(error);
		reached += strcmp(read, states->pdata[reached]) != 0;
		g_assert_cmpstr(read, ==, states->pdata[reached]);
	}
	g_assert_cmpuint(reached, ==, states->len - 1);
}

UNIT_TEST(journal, notices_every_flipped_bit)
{
	g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) bytes = write_journal(states);

	for (size_t at = 0; at < bytes->len; at++) {
		g_autoptr(GError) error = NULL;
		g_autofree char *read = NULL;
		int bit = 1 << below(8);

		bytes->str[at] ^= bit;
		read = read_journal(bytes->str, bytes->len, &error);
		g_assert_nonnull(error);
		g_assert_true(g_ptr_array_find_with_equal_func(states, read, g_str_equal, NULL));
		bytes->str[at] ^= bit;
	}
}

UNIT_TEST(session, is_the_same_after_a_merge_into_nothing)
{
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_session) sum = op_session_new();
	g_autofree char *before = NULL, *after = NULL;

	op_session_add_run(session, (struct op_run){ 0 });
	add_random_samples(session, 300);
	op_session_merge(sum, session);
	before = describe(session);
	after = describe(sum);
	g_assert_cmpstr(after, ==, before);
	op_session_merge(sum, session);
	g_assert_cmpuint(sum->stacks.len, ==, session->stacks.len);
	g_assert_cmpuint(sum->counts.len, ==, 2 * session->counts.len);
}

UNIT_TEST(sample_file, keeps_counts_beyond_32_bits)
{
	for (size_t count = 0; count < 300; count += 1 + count / 4) {
		g_autofree struct op_sample_entry *entries =
			g_new(struct op_sample_entry, count + 1);
		g_autofree uint64_t *sums = g_new0(uint64_t, count + 1);
		g_autoptr(GString) bytes = NULL;
		g_autoptr(GArray) read = NULL;
		struct op_sample_header header = { .count = 77 };

		for (size_t i = 0; i < count; i++)
			entries[i] = (struct op_sample_entry){ i << 29, (uint64_t)(1 + below(7))
										<< below(33) };
		bytes = op_sample_file_encode(header, entries, count);
		read = op_sample_file_decode(bytes->str, bytes->len, &header, NULL);
		g_assert_cmpuint(header.count, ==, 77);
		for (unsigned i = 0; i < read->len; i++)
			sums[g_array_index(read, struct op_sample_entry, i).key >> 29] +=
				g_array_index(read, struct op_sample_entry, i).samples;
		for (size_t i = 0; i < count; i++)
			g_assert_cmpuint(sums[i], ==, entries[i].samples);
		g_assert_null(op_sample_file_decode(bytes->str, below(bytes->len), &header, NULL));
	}
}

UNIT_TEST(sample_path, parses_whatever_it_formats)
{
	static const char *const pieces[] = { "/", "/{dep}", "/{cg}", "/..", "/a b",
					      ".", "\n",     "x",     "}",   "/{" };
	g_autoptr(op_session) session = op_session_new();

	for (int round = 0; round < 2000; round++) {
		g_autoptr(GString) name = g_string_new("/usr");
		struct op_sample_path path = { .count = 5,
					       .tgid = 4194303,
					       .tid = OP_ALL,
					       .cpu = 511 },
				      read;
		g_autofree char *text = NULL, *again = NULL;

		for (uint32_t parts = below(round % 100 ? 5 : 2000); parts; parts--)
			g_string_append(name, pieces[below(G_N_ELEMENTS(pieces))]);
		path.app.path = path.image.path = path.event = name->str;
		path.callee.path = below(2) ? name->str : NULL;
		text = op_sample_path_format(&path);
		g_assert_cmpuint(strlen(text), <, 3500);
		g_assert_null(strstr(text, "/../"));
		g_assert_true(op_sample_path_parse(text, session, &read));
		g_assert_cmpint(!read.callee.path, ==, !path.callee.path);
		g_assert_cmpstr(read.image.path, ==, read.app.path);
		if (!strstr(text, "stand-in"))
			g_assert_cmpstr(read.image.path, ==, name->str);
		again = op_sample_path_format(&read);
		g_assert_cmpstr(again, ==, text);
	}
}

/* An operf.data or perf.data, through the converter.  What that makes must be fit to store. */
#include <fcntl.h>

#include "libop/convert/converter.h"
#include "libop/session/journal.h"
#include "libop/session/sample_path.h"
#include "libutil/file.h"
#include "pe_profiling/intake/intake.h"
#include "testsuite/fuzz/fuzz.h"

static bool convert(op_intake *intake, op_session *session, GError **error)
{
	g_autoptr(op_converter) converter =
		op_converter_new(session, intake->recording->layout, &intake->recording->info,
				 &intake->code.sources);

	if (!op_intake_replay(intake, op_converter_tracker(converter), op_converter_take, converter,
			      error))
		return false;
	op_converter_finish(converter, 1);
	return true;
}

static void check_journal(const op_session *session)
{
	op_autofd dir = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	g_autoptr(op_journal) journal = op_journal_create(dir, session, NULL);
	op_autofd fd = op_open_regular(dir, OP_JOURNAL_PATH, NULL);
	g_autoptr(op_session) copy = op_session_new();
	g_autoptr(GHashTable) stamps = NULL;

	g_assert_nonnull(journal);
	g_assert_true(op_journal_read(fd, copy, &stamps, NULL));
	g_assert_cmpuint(copy->counts.len, ==, session->counts.len);
}

static void check_sample_paths(op_session *session)
{
	for (uint32_t i = 0; i < session->counts.len; i++) {
		struct op_count count = session->counts.rows[i];
		uint32_t site = session->stacks.rows[count.stack].site;
		struct op_context context = session->contexts.rows[count.context];
		struct op_sample_path path = {
			.app.path = session->tasks.rows[context.task].app,
			.image = session->images.rows[session->sites.rows[site].image],
			.event = session->events.rows[context.event].name,
		};
		g_autofree char *text = op_sample_path_format(&path);

		g_assert_null(strstr(text, "/../"));
		g_assert_true(op_sample_path_parse(text, session, &path));
	}
}

void fuzz_recording(struct op_cursor input)
{
	char *words[] = { "recording", NULL };
	g_auto(op_intake) intake = { .root = g_strdup(FUZZ_ROOT) };
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(GError) error = NULL;

	fuzz_write(words[0], input);
	if (!op_intake_open(&intake, words, &error) || !convert(&intake, session, &error)) {
		g_assert_nonnull(error);
		return;
	}
	op_intake_print_notes(&intake, session);
	check_journal(session);
	check_sample_paths(session);
}

#include "reporting/terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libutil/file.h"
#include "libutil/text.h"
#include "libutil/visible.h"

struct op_terminal {
	FILE *stream;
	char *text;
	size_t size;
};

op_terminal *op_terminal_open(void)
{
	op_terminal *terminal;

	if (!isatty(STDOUT_FILENO))
		return NULL;
	terminal = g_new0(op_terminal, 1);
	terminal->stream = open_memstream(&terminal->text, &terminal->size);
	return terminal;
}

FILE *op_terminal_stream(const op_terminal *terminal)
{
	return terminal->stream;
}

void op_put_style(FILE *out, bool on_terminal, enum op_style style)
{
	if (on_terminal)
		fprintf(out, "%c%c", OP_STYLE_MARK, style);
}

static bool wants_colour(void)
{
	return !op_getenv("NO_COLOR") && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static GString *render(const char *text, size_t size, unsigned *lines)
{
	static const char *const colours[OP_STYLES] = { "\033[0m", "\033[1m", "\033[31m",
							"\033[33m", "\033[32m" };
	GString *shown = g_string_sized_new(size);
	bool colour = wants_colour();

	for (const char *at = text; at < text + size; at++) {
		size_t length = strcspn(at, "\r\n");

		op_append_visible(shown, at, length, "\t");
		at += length;
		if (at == text + size)
			break;
		*lines += *at == '\n';
		if (*at == OP_STYLE_MARK && at + 1 < text + size &&
		    (unsigned char)at[1] < OP_STYLES) {
			at++;
			g_string_append(shown, colour ? colours[(unsigned char)*at] : "");
		} else if (*at != '\r' || at[1] != '\n') {
			op_append_visible(shown, at, 1, "\n");
		}
	}
	return shown;
}

/* $PAGER is split into words as a shell would, but no shell runs it. */
static bool page(const GString *text)
{
	const char *command = g_getenv("PAGER");
	g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LESS", "FRSX", false);
	g_auto(GStrv) words = NULL;
	op_autofd input = -1;
	GPid pager;

	if (!g_shell_parse_argv(command ? command : "less", NULL, &words, NULL) ||
	    !g_spawn_async_with_pipes(NULL, words, environment,
				      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
				      &pager, &input, NULL, NULL, NULL))
		return false;
	/* Quitting early is no error, and an interrupt is the pager's to deal with. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGINT, SIG_IGN);
	op_write_fully(input, text->str, text->len, NULL, NULL);
	op_close(&input);
	waitpid(pager, NULL, 0);
	return true;
}

void op_terminal_close(op_terminal *terminal)
{
	struct winsize screen = { 0 };
	g_autoptr(GString) shown = NULL;
	unsigned lines = 0;

	fclose(terminal->stream);
	shown = render(terminal->text, terminal->size, &lines);
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen);
	if (lines < (screen.ws_row ? screen.ws_row : 24) || !page(shown))
		fwrite(shown->str, 1, shown->len, stdout);
	free(terminal->text);
	g_free(terminal);
}

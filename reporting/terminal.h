/* What a report gains on a terminal.  Output that goes anywhere else is left exactly as it is. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

enum op_style {
	OP_STYLE_PLAIN,
	OP_STYLE_HEADING,
	OP_STYLE_HOT,
	OP_STYLE_WARM,
	OP_STYLE_GOOD,
	OP_STYLES
};

/* In text for an op_terminal, this byte and a style set the style.  No name can contain it. */
#define OP_STYLE_MARK '\0'

/* Sets the style of what follows in @out, if that is an op_terminal's stream. */
void op_put_style(FILE *out, bool on_terminal, enum op_style style);

typedef struct op_terminal op_terminal;

/* NULL unless standard output is a terminal. */
op_terminal *op_terminal_open(void);

/* Where to write what the terminal is to show. */
FILE *op_terminal_stream(const op_terminal *terminal);

/*
 * Shows it, through $PAGER if it is longer than the screen, and frees @terminal.  Styles become
 * colours unless NO_COLOR is set, and control characters are shown instead of obeyed.
 */
void op_terminal_close(op_terminal *terminal);

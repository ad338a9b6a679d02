/* Turns a crash in a library that trusts its input into a message.  It is for one thread. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

/* What a fault must not lose: all that was written to @out, which the child @reader or 0 reads. */
void op_fault_guard_protect(FILE *out, pid_t reader);

/*
 * Until op_fault_guard_end(), a fault delivers that, prints the line @message and exits with 1.
 * Nothing may be written to the stream meanwhile.
 */
void op_fault_guard_begin(const char *message);
void op_fault_guard_end(void);

/* Turns a crash in a library that trusts its input into a message.  It is for one thread. */
#pragma once

/* Until op_fault_guard_end(), a fault prints the line @message and exits with 1. */
void op_fault_guard_begin(const char *message);
void op_fault_guard_end(void);

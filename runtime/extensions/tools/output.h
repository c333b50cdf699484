/* The file that a tool writes. No two processes get the same one: given "trace.json", rank 3 of a parallel job writes
 * "trace.rank3.json", and a forked child, or a process that finds the file in use, "trace.PID.json". */
#ifndef EXTENSIONS_TOOLS_OUTPUT_H
#define EXTENSIONS_TOOLS_OUTPUT_H

#include "runtime/extensions/tools/page.h"

#include <stdatomic.h>

struct output {
    char *variable;
    char *path;     /* absolute, with the rank; null until it has started */
    int descriptor; /* negative in a forked child that has not yet opened its own file */
    atomic_bool has_failed;
};

/* Opens and empties the file. Failure is fatal. */
void output_start(struct output *output, const char *variable, const char *path);
/* output_forget is for a forked child, and closes the parent's file. The child gets its own only if it later calls
 * output_reopen. If that fails, it is only a warning. */
void output_forget(struct output *output);
void output_reopen(struct output *output);

/* Appends the page in one piece, and empties it. The first failure is a warning, and nothing more is written. */
void output_write(struct output *output, struct page *page);

#endif

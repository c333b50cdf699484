/* libacc's built-in profiling tools, which docs/profiling.md describes. Each starts by registering callbacks.
 * `variable` is the name of the environment variable that gave the path, for messages. In a forked child, a tool
 * forgets its parent's work. */
#ifndef EXTENSIONS_TOOLS_TOOLS_H
#define EXTENSIONS_TOOLS_TOOLS_H

#include <stdbool.h>

struct ledger;

/* ACC_NOTIFY */
void notify_start(unsigned kinds);

/* ACC_TIME */
void table_print(const struct ledger *ledger);

/* ACC_TRACE. The _finish and _forget functions, here and below, do nothing if their tool has not started. */
void trace_start(const char *variable, const char *path);
void trace_finish(void);
void trace_forget(void);

/* ACC_ROOFLINE */
void roofline_start(const char *variable, const char *path);
void roofline_finish(const struct ledger *ledger);
void roofline_forget(void);

#endif

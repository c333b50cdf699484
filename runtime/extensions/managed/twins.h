/* Some objects cannot be on a device even for a moment: the kernel sleeps on a lock, and handles faults on a stack. One
 * that lies in managed memory is replaced by a twin in ordinary memory, for as long as its block lives. Any thread may
 * call these. */
#ifndef EXTENSIONS_MANAGED_TWINS_H
#define EXTENSIONS_MANAGED_TWINS_H

#include "runtime/libacc/base/ranges.h"

/* The same each time for the same range. A new one is a copy of the object, or if `stack_bytes` is not 0, has that many
 * bytes and no contents. It displaces any twin of other bytes that overlap these. */
void *twins_find(struct range object, size_t stack_bytes);

/* False until there has been one. */
bool twins_may_exist(void);
/* Frees the twins of everything that overlaps these bytes. */
void twins_forget(struct range range);

#endif

/* Some objects must never be protected, even for a moment: Linux itself reads a lock that a thread sleeps on, and a
 * fault is handled on the thread's stack. If such an object lies in managed memory, the shims use a "twin" of it in
 * ordinary memory instead, for as long as its block is allocated. Any thread may call these functions. */
#ifndef EXTENSIONS_MANAGED_TWINS_H
#define EXTENSIONS_MANAGED_TWINS_H

#include "runtime/libacc/base/ranges.h"

/* Returns an object's twin, creating it at the first call for that range. A new twin is a copy of the object; or if
 * `stack_bytes` is not 0, it is a fresh stack of that size. Creating one frees the twins of any other ranges that
 * overlap it. */
void *twins_find(struct range object, size_t stack_bytes);

/* False until the first twin has been created. */
bool twins_may_exist(void);
/* Frees the twins of everything that overlaps these bytes. */
void twins_forget(struct range range);

#endif

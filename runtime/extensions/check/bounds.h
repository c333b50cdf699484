/* The bounds check: finds the memory that an access lands in, and whether the kernel may use it. */
#ifndef EXTENSIONS_CHECK_BOUNDS_H
#define EXTENSIONS_CHECK_BOUNDS_H

#include "runtime/extensions/check/dependence.h"

/* Returns the area that holds the address, or null for a temporary on the reference's stack. If the kernel may not use
 * the address, this ends the run with RUN_OUTSIDE. */
struct area *bounds_find(const struct use *use, const char *address);

/* Reports a run that ended with RUN_OUTSIDE, and ends the process. Running the kernel could corrupt memory. */
_Noreturn void bounds_fail(void);

/* Records that device code allocates memory, which it may keep from one kernel to the next. */
void bounds_allow_heap(void);
bool bounds_heap_is_allowed(void);

#endif

/* Which memory an access may use. */
#ifndef EXTENSIONS_CHECK_BOUNDS_H
#define EXTENSIONS_CHECK_BOUNDS_H

#include "runtime/extensions/check/dependence.h"

/* The area that holds an address of the access, or null for a temporary on the reference's stack. Anything else ends
 * the run with RUN_OUTSIDE. */
struct area *bounds_find(const struct use *use, const char *address);

/* Prints the error of such a run, and ends the process: the kernel itself might do any harm. */
_Noreturn void bounds_fail(void);

/* For functions that allocate. Device code may keep such memory from one kernel to the next. */
void bounds_allow_heap(void);
bool bounds_heap_is_allowed(void);

#endif

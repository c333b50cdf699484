/* Reports data that a kernel uses although no clause has put it on the device. The checked multicore device lets a
 * kernel use the host's copy of such data, but a GPU would not have it. Under -gpu=managed a GPU does have the heap,
 * but it never has the host's stacks or static data. */
#ifndef EXTENSIONS_CHECK_ABSENT_H
#define EXTENSIONS_CHECK_ABSENT_H

#include "runtime/extensions/check/dependence.h"

/* Called as the checker starts, so that other threads can recognise the main thread's stack. */
void absent_start(void);

/* Exempts a static object or string literal that belongs to device code. A GPU gets a copy of it without any clause,
 * and the CPU's kernels use it in place. */
void absent_excuse(struct range range);
bool absent_is_excused(const void *address);

/* Remembers which mapping the reference has just loaded these pointers from, for reports. `area` may be null. */
void absent_note_pointers(const struct area *area, const void *values, size_t count);
/* Tests an access of the reference that has landed in the host's memory. */
void absent_test_access(const struct use *use, const char *address);
/* Tests the launch's pointer arguments, after its reference has run. A GPU refuses a pointer to absent data even if the
 * kernel never dereferences it. */
void absent_test_arguments(void);

/* Whether the device shares the heap, and this address is outside it. */
bool absent_is_outside_shared_heap(const void *address);

#endif

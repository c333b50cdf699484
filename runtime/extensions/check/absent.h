/* Data that a kernel uses although no clause has put it on the device. The checked multicore device lets a kernel use
 * the host's copy of such data, but a GPU would not have it, so the checker reports the use. Under -gpu=managed a GPU
 * does have the heap, but it never has the host's stacks or static data. */
#ifndef EXTENSIONS_CHECK_ABSENT_H
#define EXTENSIONS_CHECK_ABSENT_H

#include "runtime/extensions/check/dependence.h"

/* Called as the checker starts, so that other threads can recognise the main thread's stack. */
void absent_start(void);

/* For a static object or a string of device code's own. A GPU gets a copy of those without any clause, and the
 * CPU's kernels use them where they are. */
void absent_excuse(struct range range);
bool absent_is_excused(const void *address);

/* For pointers that the reference has just loaded from the area, which may be null. */
void absent_note_pointers(const struct area *area, const void *values, size_t count);
/* Tests an access of the reference that has landed in the host's memory. */
void absent_test_access(const struct use *use, const char *address);
/* Tests the launch's pointers, after its reference has run. A GPU refuses an absent one even if nothing follows it. */
void absent_test_arguments(void);

/* Whether the device shares the heap, and this address is outside it. */
bool absent_is_outside_shared_heap(const void *address);

#endif

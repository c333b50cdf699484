/* Reuses large blocks for acc_malloc in shared memory. A program that allocates its temporaries in every time step
 * would otherwise take page faults on fresh memory each time. So freed blocks are kept, and given out again for a
 * request of the same size. These functions are thread-safe. */
#ifndef LIBACC_DRIVERS_CPU_SPARES_H
#define LIBACC_DRIVERS_CPU_SPARES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether blocks of that size come from here. */
bool spares_serve(size_t bytes);

/* Null when memory has run out. */
void *spares_allocate(size_t bytes, bool *is_fresh);
void spares_release(void *address, size_t bytes);

/* Returns the kept blocks to the C library. */
void spares_free_all(void);

#endif

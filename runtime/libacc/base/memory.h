/* Allocates host memory for the runtime's own use. Running out of memory is a fatal error, so callers need not check a
 * result unless the function's comment says so. */
#ifndef LIBACC_BASE_MEMORY_H
#define LIBACC_BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64, MEMORY_HUGE_PAGE = 2 << 20, MEMORY_LEAST_HUGE = 2 * MEMORY_HUGE_PAGE };

/* These three are released with free(). The first two give zeroed memory. */
void *memory_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_allocate_aligned(size_t bytes, size_t alignment) __attribute__((returns_nonnull));
void *memory_copy(const void *source, size_t bytes) __attribute__((returns_nonnull));

/* Makes room in a growing array for one more item after the first `count`. Returns the array, which may have moved. */
void *memory_grow(void *items, size_t count, size_t *capacity, size_t size) __attribute__((returns_nonnull));

/* Allocates uninitialised memory for users' data. It is aligned to a cache line, or to a huge page if it has
 * MEMORY_LEAST_HUGE bytes or more. Returns null when memory has run out. Release it with free(). */
void *memory_try_bulk(size_t bytes);

/* Asks Linux to back a range with huge pages when it is first touched. Only huge pages that lie wholly inside the range
 * are affected. */
void memory_prefer_huge_pages(void *start, size_t bytes);

static inline size_t memory_round_up(size_t bytes, size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

#endif

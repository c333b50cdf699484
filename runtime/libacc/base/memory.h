/* Host memory for the runtime's own use. Running out is fatal, so no result needs checking, unless it says so. */
#ifndef LIBACC_BASE_MEMORY_H
#define LIBACC_BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64, MEMORY_HUGE_PAGE = 2 << 20, MEMORY_LEAST_HUGE = 2 * MEMORY_HUGE_PAGE };

/* These three are released with free(). The first two give zeroed memory. */
void *memory_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_allocate_aligned(size_t bytes, size_t alignment) __attribute__((returns_nonnull));
void *memory_copy(const void *source, size_t bytes) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be, with room for one more than `count` of them. */
void *memory_grow(void *items, size_t count, size_t *capacity, size_t size) __attribute__((returns_nonnull));

/* For users' data: uninitialised, aligned to a cache line, and from MEMORY_LEAST_HUGE bytes to a huge page. Null when
 * there is none left. Released with free(). */
void *memory_try_bulk(size_t bytes);

/* Asks that the huge pages which lie wholly inside some memory be used when it is first touched. */
void memory_prefer_huge_pages(void *start, size_t bytes);

static inline size_t memory_round_up(size_t bytes, size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

#endif

/* The arena is the address range of the managed heap. It is divided into granules of a fixed size. A "span" is a run of
 * granules that holds either one large block or many small blocks of one size. Nothing here reads or writes the heap
 * itself, whose contents may currently be on a device. */
#ifndef EXTENSIONS_MANAGED_ARENA_H
#define EXTENSIONS_MANAGED_ARENA_H

#include "runtime/libacc/base/ranges.h"

#include <stdatomic.h>

/* The unit in which memory moves between host and device. Transferring this much takes less time than the latency of
 * asking for it. */
enum { GRANULE_BYTES = 64 << 10 };

struct span {
    struct range range;
    char *block;       /* the large block, or the first of the small ones */
    size_t slot_bytes; /* of each block */
    struct slab *slab; /* null for a large block */
};

struct arena {
    char *start;
    /* How many bytes from `start` are usable. It only grows. Each store has release ordering, and so publishes the
     * other fields. */
    atomic_size_t bytes;
    /* The reserved size; as much again is reserved before it, unused, and after it, for pages.c. */
    size_t capacity;
    unsigned char *homes; /* each granule's enum home (pages.h); starts zeroed */
};

extern struct arena arena;

/* These five need no lock. */
static inline struct range arena_range(void)
{
    size_t bytes = atomic_load_explicit(&arena.bytes, memory_order_acquire);
    return (struct range){bytes ? arena.start : NULL, bytes};
}

static inline bool arena_contains(const void *address)
{
    return range_contains(arena_range(), address, 1);
}

/* The arena and the reserved ranges on both sides. Nothing else is mapped there, so a pointer into this range must be
 * an offset from some block, as in `a = block - first`. */
static inline struct range arena_surroundings(void)
{
    return arena_range().bytes ? (struct range){arena.start - arena.capacity, 3 * arena.capacity} : (struct range){0};
}

static inline size_t arena_granule(const void *address)
{
    return ((uintptr_t)address - (uintptr_t)arena.start) / GRANULE_BYTES;
}

/* Null unless the address is in a span that is taken. */
struct span *arena_span(const void *address);

/* Callers of these two hold the lock in blocks.c. arena_take returns a span of at least `bytes`, or null when memory
 * has run out. It sets `is_fresh` if the span has never been used, and so holds zeros. */
struct span *arena_take(size_t bytes, bool *is_fresh);
void arena_give(struct span *span);

#endif

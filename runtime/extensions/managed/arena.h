/* The address range of the managed heap, and its division into spans: runs of granules that each hold one large block,
 * or many small ones of one size. Nothing here reads or writes the heap itself, which may be on a device. */
#ifndef EXTENSIONS_MANAGED_ARENA_H
#define EXTENSIONS_MANAGED_ARENA_H

#include "runtime/libacc/base/ranges.h"

#include <stdatomic.h>

/* The unit in which memory moves. Carrying one across a bus takes less time than asking for it does. */
enum { GRANULE_BYTES = 64 << 10 };

struct span {
    struct range range;
    char *block;       /* the large one, or the first small one */
    size_t slot_bytes; /* of each block */
    struct slab *slab; /* null for a large block */
};

struct arena {
    char *start;
    /* How much from `start` is mapped. It only grows, and each store releases the other fields. */
    atomic_size_t bytes;
    size_t capacity;      /* as many bytes again come before, unused, and after, where pages.c parks pages */
    unsigned char *homes; /* a byte for each granule, for pages.c; starts zeroed */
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

/* Nothing else is mapped here, so a pointer into this is counted from a block, as in `a = block - first`. */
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

/* Callers of these two hold the allocator's lock. A span has at least `bytes`; null when memory has run out.
 * `is_fresh` says that it has never been used, and holds zeros. */
struct span *arena_take(size_t bytes, bool *is_fresh);
void arena_give(struct span *span);

#endif

/* Reserves the arena's whole address range at once, so that a device's copy of the heap can lie at one fixed offset
 * from it. A new span takes the lowest gap that fits, which keeps that copy short. */
#include "runtime/extensions/managed/arena.h"

#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

enum { GROWTH_BYTES = 2 << 20, SMALLEST_CAPACITY = 64 << 20, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

/* Far below where the kernel puts other mappings, and above AddressSanitizer's shadow. */
static const uintptr_t preferred_start = (uintptr_t)0x2acc << 32;

struct arena arena;

static _Atomic(struct span *) *spans; /* for each granule */
static size_t largest_request;
static size_t used_bytes; /* the high-water mark: no span has ever reached beyond it */
static struct {
    struct range *items; /* in order of address; none touches another */
    size_t count, capacity;
} gaps;

/* ---- The range ---- */

static bool reserve_exactly(size_t capacity)
{
    size_t granules = capacity / GRANULE_BYTES, table_bytes = granules * (sizeof *spans + 1);
    char *floor = mmap((void *)preferred_start, 3 * capacity, PROT_NONE, ANONYMOUS, -1, 0);
    if (floor == MAP_FAILED)
        return false;
    char *start = floor + capacity;
    spans = mmap(NULL, table_bytes, PROT_READ | PROT_WRITE, ANONYMOUS, -1, 0);
    if (spans == MAP_FAILED) {
        munmap(floor, 3 * capacity);
        return false;
    }
    madvise(start, capacity, MADV_HUGEPAGE);
    /* Write to the mapping now. After mprotect has split a mapping, Linux can merge the parts again only if it was
     * written to before the split. */
    if (mprotect(start, GRANULE_BYTES, PROT_READ | PROT_WRITE) == 0)
        *(volatile char *)start = 0;
    mprotect(start, GRANULE_BYTES, PROT_NONE);
    accc_start_managed();
    arena.start = start;
    arena.capacity = capacity;
    arena.homes = (unsigned char *)(spans + granules);
    return true;
}

/* As with the C library's malloc, one block may be as large as the machine's memory. The arena is larger still, to
 * leave room for gaps and for blocks that are never touched. */
static bool reserve(void)
{
    struct sysinfo machine;
    struct rlimit limit;
    if (sysinfo(&machine) != 0)
        return false;
    largest_request = (machine.totalram + machine.totalswap) * machine.mem_unit;
    size_t capacity = 4 * largest_request;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 5 < capacity)
        capacity = limit.rlim_cur / 5;
    for (; capacity >= SMALLEST_CAPACITY; capacity /= 2)
        if (reserve_exactly(memory_round_up(capacity, GROWTH_BYTES)))
            return true;
    return false;
}

static bool extend(size_t bytes)
{
    size_t mapped = atomic_load(&arena.bytes);
    if (bytes <= mapped)
        return true;
    bytes = memory_round_up(bytes, GROWTH_BYTES);
    if (bytes > arena.capacity || mprotect(arena.start + mapped, bytes - mapped, PROT_READ | PROT_WRITE) != 0)
        return false;
    atomic_store_explicit(&arena.bytes, bytes, memory_order_release);
    return true;
}

/* ---- Gaps ---- */

static void remove_gap(size_t index)
{
    memmove(&gaps.items[index], &gaps.items[index + 1], (--gaps.count - index) * sizeof *gaps.items);
}

static char *take_from_gaps(size_t bytes)
{
    for (size_t i = 0; i < gaps.count; i++) {
        struct range *gap = &gaps.items[i];
        if (gap->bytes < bytes)
            continue;
        char *start = gap->start;
        *gap = (struct range){start + bytes, gap->bytes - bytes};
        if (gap->bytes == 0)
            remove_gap(i);
        return start;
    }
    return NULL;
}

static char *take_from_end(size_t bytes, bool *is_fresh)
{
    char *start = arena.start + used_bytes;
    *is_fresh = gaps.count == 0 || range_end(gaps.items[gaps.count - 1]) != (uintptr_t)start;
    if (!*is_fresh)
        start = gaps.items[gaps.count - 1].start;
    if (!extend(start - arena.start + bytes))
        return NULL;
    if (!*is_fresh)
        gaps.count--;
    used_bytes = start - arena.start + bytes;
    return start;
}

static void add_gap(struct range gap)
{
    size_t index = 0;
    while (index < gaps.count && gaps.items[index].start < gap.start)
        index++;
    if (index < gaps.count && (uintptr_t)gaps.items[index].start == range_end(gap)) {
        gap.bytes += gaps.items[index].bytes;
        remove_gap(index);
    }
    if (index > 0 && range_end(gaps.items[index - 1]) == (uintptr_t)gap.start) {
        gaps.items[index - 1].bytes += gap.bytes;
        return;
    }
    gaps.items = memory_grow(gaps.items, gaps.count, &gaps.capacity, sizeof gap);
    memmove(&gaps.items[index + 1], &gaps.items[index], (gaps.count++ - index) * sizeof gap);
    gaps.items[index] = gap;
}

/* ---- Spans ---- */

static void label(struct range range, struct span *span)
{
    for (size_t i = 0; i < range.bytes / GRANULE_BYTES; i++)
        atomic_store_explicit(&spans[arena_granule(range.start) + i], span, memory_order_release);
}

struct span *arena_span(const void *address)
{
    return arena_contains(address) ? atomic_load_explicit(&spans[arena_granule(address)], memory_order_acquire) : NULL;
}

struct span *arena_take(size_t bytes, bool *is_fresh)
{
    if ((!arena.start && !reserve()) || bytes > largest_request)
        return NULL;
    bytes = memory_round_up(bytes, GRANULE_BYTES);
    *is_fresh = false;
    char *start = take_from_gaps(bytes);
    if (!start && !(start = take_from_end(bytes, is_fresh)))
        return NULL;
    struct span *span = memory_copy(&(struct span){.range = {start, bytes}}, sizeof *span);
    label(span->range, span);
    return span;
}

void arena_give(struct span *span)
{
    label(span->range, NULL);
    add_gap(span->range);
    free(span);
}

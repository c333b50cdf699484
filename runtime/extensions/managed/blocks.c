/* A large block has a span to itself. Small blocks are the slots of a slab, which is a span cut into equal parts. The
 * record of what is free is kept outside the heap, so that allocating and freeing never have to fetch memory back from
 * a device.
 *
 * There is a margin at both ends of each span. So a pointer just outside its block, as for an array that counts from 1,
 * still lies within the device's mirror of the heap. */
#include "runtime/extensions/managed/blocks.h"

#include "runtime/extensions/managed/arena.h"
#include "runtime/extensions/managed/twins.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <utlist.h>

enum {
    MARGIN_BYTES = 1024,
    SMALLEST_SLOT = 16,
    LARGEST_SLOT = 128 << 10,
    CLASS_COUNT = 48,
    LEAST_SLOTS = 8,
    LEAST_RETURNED_BYTES = 32 << 20, /* a freed span of this size or more returns its pages to the system */
    WORD_BITS = 64,
};

struct slab {
    struct slab *prev, *next; /* utlist's names */
    struct span *span;
    size_t slot_count, used_count;
    size_t first_open_word; /* the words of `used` before this one are full */
    uint64_t used[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slab *slabs_with_room[CLASS_COUNT];

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void give_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void watch_forks(void)
{
    pthread_atfork(take_lock, give_lock, give_lock);
}

/* ---- Small blocks ---- */

/* The size class of a block. Sizes go up in steps of 16 as far as 128, and then in four steps from each power of two to
 * the next. */
static unsigned class_of(size_t bytes, size_t *slot_bytes)
{
    size_t last = bytes > 0 ? (bytes - 1) / SMALLEST_SLOT : 0;
    unsigned shift = 0;
    while (last >> shift >= 8)
        shift++;
    *slot_bytes = (((last >> shift) + 1) << shift) * SMALLEST_SLOT;
    return 4 * shift + (unsigned)(last >> shift);
}

static struct slab *create_slab(size_t slot_bytes)
{
    bool is_fresh;
    struct span *span = arena_take(LEAST_SLOTS * slot_bytes + 2 * (size_t)MARGIN_BYTES, &is_fresh);
    if (!span)
        return NULL;
    size_t count = (span->range.bytes - 2 * (size_t)MARGIN_BYTES) / slot_bytes;
    struct slab *slab = memory_allocate(1, sizeof *slab + (count / WORD_BITS + 1) * sizeof *slab->used);
    slab->span = span;
    slab->slot_count = count;
    span->block = span->range.start + MARGIN_BYTES;
    span->slot_bytes = slot_bytes;
    span->slab = slab;
    return slab;
}

static void *take_slot(size_t bytes)
{
    size_t slot_bytes;
    struct slab **list = &slabs_with_room[class_of(bytes, &slot_bytes)], *slab = *list;
    if (!slab) {
        if (!(slab = create_slab(slot_bytes)))
            return NULL;
        DL_PREPEND(*list, slab);
    }
    while (slab->used[slab->first_open_word] == UINT64_MAX)
        slab->first_open_word++;
    uint64_t *word = &slab->used[slab->first_open_word];
    size_t slot = slab->first_open_word * WORD_BITS + __builtin_ctzll(~*word);
    *word |= *word + 1;
    if (++slab->used_count == slab->slot_count)
        DL_DELETE(*list, slab);
    return slab->span->block + slot * slot_bytes;
}

/* An empty slab is freed, unless it is the only slab of its size with free slots. */
static void give_slot(struct slab *slab, size_t slot)
{
    size_t slot_bytes;
    struct slab **list = &slabs_with_room[class_of(slab->span->slot_bytes, &slot_bytes)];
    slab->used[slot / WORD_BITS] &= ~((uint64_t)1 << slot % WORD_BITS);
    if (slot / WORD_BITS < slab->first_open_word)
        slab->first_open_word = slot / WORD_BITS;
    if (slab->used_count-- == slab->slot_count)
        DL_PREPEND(*list, slab);
    if (slab->used_count == 0 && (*list)->next) {
        DL_DELETE(*list, slab);
        arena_give(slab->span);
        free(slab);
    }
}

/* ---- Any block ---- */

static void *take_span(size_t bytes, size_t alignment, bool *is_fresh)
{
    size_t span_bytes;
    if (__builtin_add_overflow(bytes, alignment + 2 * (size_t)MARGIN_BYTES, &span_bytes))
        return NULL;
    struct span *span = arena_take(span_bytes, is_fresh);
    if (!span)
        return NULL;
    span->block = (char *)memory_round_up((uintptr_t)span->range.start + MARGIN_BYTES, alignment);
    span->slot_bytes = range_end(span->range) - MARGIN_BYTES - (uintptr_t)span->block;
    return span->block;
}

void *blocks_allocate(size_t bytes, size_t alignment, bool is_zeroed)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    bool is_fresh = false;
    take_lock();
    /* If a size is a multiple of the alignment, so is the slot size of its class. */
    void *block = bytes <= LARGEST_SLOT && alignment <= MARGIN_BYTES
                      ? take_slot(memory_round_up(bytes ? bytes : 1, alignment))
                      : take_span(bytes, alignment, &is_fresh);
    give_lock();
    return block && is_zeroed && !is_fresh ? memset(block, 0, bytes) : block;
}

static bool is_in_use(const struct span *span, size_t slot)
{
    const struct slab *slab = span->slab;
    return slab ? slot < slab->slot_count && (slab->used[slot / WORD_BITS] >> slot % WORD_BITS & 1) : slot == 0;
}

/* Null unless a block that is in use starts at that address. */
static struct span *span_of_block(const void *block, size_t *slot)
{
    struct span *span = arena_span(block);
    *slot = span ? ((uintptr_t)block - (uintptr_t)span->block) / span->slot_bytes : 0;
    return span && is_in_use(span, *slot) && block == span->block + *slot * span->slot_bytes ? span : NULL;
}

static struct span *find_block(const void *block, size_t *slot)
{
    struct span *span = span_of_block(block, slot);
    if (!span)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "%p is not a block from malloc, or was freed already", block);
    return span;
}

bool blocks_is_start(const void *address)
{
    size_t slot;
    take_lock();
    bool is_start = span_of_block(address, &slot);
    give_lock();
    return is_start;
}

void blocks_free(void *block)
{
    if (twins_may_exist())
        twins_forget((struct range){block, blocks_usable_bytes(block)});
    size_t slot;
    take_lock();
    struct span *span = find_block(block, &slot);
    if (span->slab) {
        give_slot(span->slab, slot);
    } else {
        if (span->range.bytes >= LEAST_RETURNED_BYTES)
            madvise(span->range.start, span->range.bytes, MADV_DONTNEED);
        arena_give(span);
    }
    give_lock();
}

size_t blocks_usable_bytes(const void *block)
{
    size_t slot;
    take_lock();
    size_t bytes = find_block(block, &slot)->slot_bytes;
    give_lock();
    return bytes;
}

/* The index of a list is a hash table with open addressing, from each pointer to its first position. It has four slots
 * for every item when it is made, and is made again when the list moves to a larger array. */
#include "support/list.h"

#include <stdint.h>

struct slot {
    const void *pointer;
    size_t end; /* the pointer's position plus one; 0 in an empty slot */
};

static const void *item_at(const void *items, size_t position)
{
    const void *pointer;
    memcpy((void *)&pointer, (const char *)items + position * sizeof pointer, sizeof pointer);
    return pointer;
}

static struct slot *find_slot(const struct list_index *index, const void *pointer)
{
    struct slot *slots = index->slots;
    size_t at = ((uintptr_t)pointer * UINT64_C(0x9e3779b97f4a7c15) >> 32) % index->slot_count;
    while (slots[at].end && slots[at].pointer != pointer)
        at = at + 1 < index->slot_count ? at + 1 : 0;
    return &slots[at];
}

size_t list_position(const void *items, size_t count, const struct list_index *index, const void *pointer)
{
    size_t at = 0;
    if (index && index->items == items) {
        size_t end = find_slot(index, pointer)->end;
        if (end && end <= count && item_at(items, end - 1) == pointer)
            return end - 1;
        at = end ? 0 : index->count;
    }
    while (at < count && item_at(items, at) != pointer)
        at++;
    return at < count ? at : count;
}

struct list_index *list_reindex(struct arena *arena, const void *items, size_t count, struct list_index *index)
{
    if (!index || index->items != items)
        index = ARENA_NEW(arena, struct list_index, .items = items, .slot_count = 4 * count,
                          .slots = arena_allocate(arena, 4 * count * sizeof(struct slot)));
    for (; index->count < count; index->count++) {
        const void *pointer = item_at(items, index->count);
        struct slot *slot = find_slot(index, pointer);
        if (!slot->end)
            *slot = (struct slot){pointer, index->count + 1};
    }
    return index;
}

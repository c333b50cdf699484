/* Growing arrays in an arena. A zeroed list is empty. */
#ifndef SUPPORT_LIST_H
#define SUPPORT_LIST_H

#include "support/arena.h"

#include <stdbool.h>
#include <string.h>

/* A hash index that finds a pointer among the first `count` items of an array in constant time. Copies of a list share
 * the index. */
struct list_index {
    const void *items; /* null once the index is out of date */
    size_t count, slot_count;
    void *slots;
};

#define LIST(type)                \
    struct {                      \
        type *items;              \
        size_t count;             \
        struct list_index *index; \
    }

/* Makes room for one more item. A list's capacity is always its count rounded up to a power of two, so it is not
 * stored. */
static inline void *list_grow(struct arena *arena, void *items, size_t count, size_t item_bytes,
                              struct list_index *index)
{
    if (index && index->items == items && index->count > count) /* the list was cut short */
        index->items = NULL;
    if (count & (count - 1))
        return items;
    void *larger = arena_allocate(arena, (count ? 2 * count : 1) * item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}

size_t list_position(const void *items, size_t count, const struct list_index *index, const void *pointer);
struct list_index *list_reindex(struct arena *arena, const void *items, size_t count, struct list_index *index);

static inline bool list_holds(const void *items, size_t count, const struct list_index *index, const void *pointer)
{
    return list_position(items, count, index, pointer) < count;
}

/* The item is evaluated first, so it may itself push to the list. */
#define LIST_PUSH(arena, list, ...)                                                                     \
    do {                                                                                                \
        __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                              \
        (list).items = (__typeof__((list).items))list_grow((arena), (void *)(list).items, (list).count, \
                                                           sizeof(__typeof__(pushed_)), (list).index);  \
        (list).items[(list).count++] = pushed_;                                                         \
    } while (0)

enum { FEWEST_INDEXED_ITEMS = 16 };

/* These use a list of pointers as a set that keeps its order. LIST_ADD builds a hash index that makes searches take
 * constant time, so never assign a new pointer to an item of such a list. LIST_POSITION gives the list's count if the
 * pointer is absent. */
#define LIST_POSITION(list, pointer) list_position((const void *)(list).items, (list).count, (list).index, (pointer))
#define LIST_HAS(list, pointer) list_holds((const void *)(list).items, (list).count, (list).index, (pointer))
#define LIST_ADD(arena, list, pointer)                                                                    \
    do {                                                                                                  \
        if (!LIST_HAS(list, pointer))                                                                     \
            LIST_PUSH(arena, list, pointer);                                                              \
        if ((list).count >= FEWEST_INDEXED_ITEMS)                                                         \
            (list).index = list_reindex((arena), (const void *)(list).items, (list).count, (list).index); \
    } while (0)

/* Declares `name` as a copy of each item in turn. Items pushed by the body are visited too. */
#define FOR_EACH(name, list)                                                                      \
    for (size_t name##_at = 0, name##_go = 1; name##_go && name##_at < (list).count; name##_at++) \
        for (__typeof__(*(list).items) name = (name##_go = 0, (list).items[name##_at]); !name##_go; name##_go = 1)

/* The same for a list that a call returns, which is evaluated once. */
#define FOR_EACH_OF(name, call)                                                           \
    for (__typeof__(call) name##_list = (call); name##_list.count; name##_list.count = 0) \
        FOR_EACH (name, name##_list)

/* LIST_PUSH and LIST_ADD, for each item of another list. */
#define LIST_PUSH_ALL(arena, list, others) LIST_APPLY(LIST_PUSH, arena, list, others)
#define LIST_ADD_ALL(arena, list, others) LIST_APPLY(LIST_ADD, arena, list, others)
#define LIST_APPLY(action, arena, list, others) \
    do {                                        \
        __typeof__(others) others_ = (others);  \
        FOR_EACH (other_, others_)              \
            action(arena, list, other_);        \
    } while (0)

typedef LIST(const char *) string_list;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif

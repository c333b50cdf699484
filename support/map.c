/* uthash, with its memory taken from the arena. */
#include "support/map.h"

#define uthash_malloc(bytes) arena_allocate(arena, (bytes))
#define uthash_free(pointer, bytes) ((void)(pointer))
#include <uthash.h>

struct map {
    void *value;
    UT_hash_handle hh;
};

static struct map *find_entry(const struct map *map, const void *key, size_t length)
{
    struct map *entry;
    HASH_FIND(hh, map, key, length, entry);
    return entry;
}

void *map_find(const struct map *map, const void *key, size_t length)
{
    const struct map *entry = find_entry(map, key, length);
    return entry ? entry->value : NULL;
}

void map_put(struct arena *arena, struct map **map, const void *key, size_t length, void *value)
{
    struct map *entry = find_entry(*map, key, length);
    if (!entry) {
        entry = arena_allocate(arena, sizeof *entry);
        const void *kept = arena_copy(arena, key, length);
        HASH_ADD_KEYPTR(hh, *map, kept, length, entry);
    }
    entry->value = value;
}

void *map_slot(struct arena *arena, struct map **map, const void *key, size_t length, size_t bytes)
{
    void *value = map_find(*map, key, length);
    if (!value)
        map_put(arena, map, key, length, value = arena_allocate(arena, bytes));
    return value;
}

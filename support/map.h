/* A hash table in an arena, from strings of bytes to pointers. A null `struct map *` is an empty table. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

struct map;

/* Null if the key is absent. */
void *map_find(const struct map *map, const void *key, size_t length);
/* Copies the key, and replaces any value that it had. */
void map_put(struct arena *arena, struct map **map, const void *key, size_t length, void *value);

/* The same, for a table whose keys are addresses. */
static inline void *map_find_at(const struct map *map, const void *address)
{
    return map_find(map, (const void *)&address, sizeof address);
}

static inline void map_put_at(struct arena *arena, struct map **map, const void *address, void *value)
{
    map_put(arena, map, (const void *)&address, sizeof address, value);
}

/* The value at that address, which at first is so many zeroed bytes. */
static inline void *map_slot_at(struct arena *arena, struct map **map, const void *address, size_t bytes)
{
    void *value = map_find_at(*map, address);
    if (!value)
        map_put_at(arena, map, address, value = arena_allocate(arena, bytes));
    return value;
}

#endif

/* A hash table in an arena, from strings of bytes to pointers. A null `struct map *` is an empty table. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

struct map;

/* Null if the key is absent. */
void *map_find(const struct map *map, const void *key, size_t length);
/* Copies the key, and replaces any value that it had. */
void map_put(struct arena *arena, struct map **map, const void *key, size_t length, void *value);
/* The key's value. If the key is absent, it is first added, with a new value of `bytes` zeroed bytes. */
void *map_slot(struct arena *arena, struct map **map, const void *key, size_t length, size_t bytes);

/* The same, for a table whose keys are addresses. */
static inline void *map_find_at(const struct map *map, const void *address)
{
    return map_find(map, (const void *)&address, sizeof address);
}

static inline void map_put_at(struct arena *arena, struct map **map, const void *address, void *value)
{
    map_put(arena, map, (const void *)&address, sizeof address, value);
}

static inline void *map_slot_at(struct arena *arena, struct map **map, const void *address, size_t bytes)
{
    return map_slot(arena, map, (const void *)&address, sizeof address, bytes);
}

#endif

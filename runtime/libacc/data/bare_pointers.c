/* Finds the array that a pointer with no bounds stands for. */
#include "runtime/libacc/data/bare_pointers.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/data/present.h"

/* The mapping that `enter data` made through the pointer's value, or null. One that it merely points into does not
 * count. */
static struct mapping *target_of(const struct present_table *table, const struct piece *piece)
{
    void *base = piece->map->flags & ACCC_MAP_BARE_POINTER ? *(void **)piece->range.start : NULL;
    struct mapping *target = base ? present_find_target(table, base) : NULL;
    if (!target || target->counts[COUNTER_DYNAMIC] == 0)
        return NULL;
    const struct alias *alias = present_find_aliases(table, base);
    while (alias && (alias->mapping != target || alias->is_guess))
        alias = alias->next;
    return alias || target->host.start == base ? target : NULL;
}

/* A member is present whenever its struct is, which does not count. */
static bool is_mapped_itself(const struct present_table *table, struct range pointer)
{
    const struct mapping *holder = present_find(table, pointer.start, pointer.bytes);
    return holder && holder->host.bytes == pointer.bytes;
}

void bare_pointers_resolve(const struct channel *channel, struct pieces *pieces)
{
    const struct present_table *table = channel->device->present;
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece *piece = &pieces->items[i];
        const struct mapping *target = target_of(table, piece);
        if (!target || is_mapped_itself(table, piece->range))
            continue;
        if (target->has_targets)
            error_fatal(
                channel->site, ERROR_INVALID_DATA_SECTION,
                "'%s' has no bounds, but leads to '%s', which was mapped with the data that its pointers lead to\n"
                "  note: name it here as it was named when it was mapped",
                piece->map->name, target->name);
        piece->pointer = (void **)piece->range.start;
        piece->base = *piece->pointer;
        piece->range = target->host;
    }
}

void bare_pointers_refuse_update(const struct channel *channel, const struct piece *piece)
{
    const struct mapping *target = target_of(channel->device->present, piece);
    if (target)
        error_fatal(channel->site, ERROR_NOT_PRESENT,
                    "the pointer '%s' is not present on the device, though the array '%s' is\n"
                    "  note: give the bounds to update, as in %s[0:n]",
                    piece->map->name, target->name, piece->map->name);
}

/* Handles implicit items, which may be partly present. The standard makes that an error (section 2.6.2), but real
 * programs map only some members of a struct, or only the part of an array that is in use. So the parts that are
 * present are used as they are, and the rest is mapped for the length of the construct. That way the kernel never
 * reaches outside its own memory. */
#include "runtime/libacc/data/implicit.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/readable.h"
#include "runtime/libacc/devices/state.h"

enum mapping_origin implicit_origin(const struct accc_map *map)
{
    if (!(map->flags & ACCC_MAP_IMPLICIT))
        return MAPPING_EXPLICIT;
    return map->rank == 0 || map->bytes > 0 ? MAPPING_IMPLICIT : MAPPING_INFERRED;
}

/* Whether the device can already reach the piece. The compiler infers bounds even for a pointer from acc_malloc, if no
 * deviceptr clause names it. */
static bool needs_no_mapping(struct device *device, const struct piece *piece)
{
    const char *middle = piece->range.start + piece->range.bytes / 2;
    bool is_loose = piece->map->flags & ACCC_MAP_LOOSE;
    return device_is_shared(device, piece->range.start) || heap_find(device, piece->range.start).start ||
           (is_loose && (device_is_shared(device, middle) || heap_find(device, middle).start ||
                         heap_find(device, piece->base).start));
}

/* Loose bounds may reach past the end of the array, so an existing mapping is better evidence of its real extent.
 * Returns the mapping that the pointer leads to, if that mapping covers most of the bounds or the program says that the
 * array is present. Otherwise returns null. */
static struct mapping *find_own_mapping(const struct present_table *table, const struct piece *piece)
{
    const struct accc_map *map = piece->map;
    bool is_asserted = map->flags & ACCC_MAP_PRESENT;
    if (!(map->flags & ACCC_MAP_LOOSE) || (map->bytes > 0 && !is_asserted))
        return NULL;
    struct mapping *own = present_find_target(table, piece->base);
    if (!own || own->origin == MAPPING_INFERRED || (map->rank > 0 && own->host.bytes % map->dimensions->stride != 0))
        return NULL;
    const struct alias *aliases = present_find_aliases(table, piece->base);
    if (aliases && aliases->next)
        return is_asserted ? own : NULL;
    bool is_most = range_contains(own->host, piece->base, 1) &&
                   range_overlap(own->host, piece->range).bytes > piece->range.bytes / 2;
    return is_most || (is_asserted && aliases && aliases->mapping == own) ? own : NULL;
}

/* Trims loose bounds to the memory that really exists. An array is contiguous, and the pointer usually points into it
 * or just past it. So this takes the readable run around the pointer, or failing that around the section's start,
 * middle or end. */
static struct range existing_part(const struct channel *channel, const struct piece *piece)
{
    struct range range = piece->range;
    const char *anchors[] = {piece->base, (char *)((uintptr_t)piece->base - 1), range.start,
                             range.start + range.bytes / 2, range.start + range.bytes - 1};
    for (size_t i = 0; i < sizeof anchors / sizeof *anchors; i++) {
        struct range part =
            range_contains(range, anchors[i], 1) ? readable_around(range, anchors[i]) : (struct range){0};
        if (part.bytes > 0)
            return part;
    }
    error_fatal(channel->site, ERROR_INVALID_DATA_SECTION,
                "the section '%s' that was inferred, at %s, cannot be read\n  note: give its bounds in a data clause",
                piece->map->name, range_text(range).text);
}

static void set_part(struct piece *piece, struct range range, struct mapping *mapping)
{
    piece->range = range;
    piece->rank = 0;
    piece->mapping = mapping;
}

static void warn_of_large_gap(const struct channel *channel, const struct piece *gap)
{
    enum { LARGE_GAP_BYTES = 1 << 20 };
    static atomic_bool has_warned;
    if (gap->range.bytes >= LARGE_GAP_BYTES && !atomic_exchange(&has_warned, true))
        error_warn(
            "%s: '%s' is only partly present, so %zu bytes of it are copied each time this construct runs; if it "
            "uses only what is present, name that part in a present clause",
            error_site_text(channel->site).text, gap->map->name, gap->range.bytes);
}

/* Divides a piece at the edges of existing mappings. The first part replaces the piece, and is the only part to keep
 * `pointer`, so that the pointer is attached once. */
static void divide_at_mappings(const struct channel *channel, struct pieces *pieces, size_t position)
{
    const struct present_table *table = channel->device->present;
    struct piece part = pieces->items[position];
    struct range rest = part.range;
    part.is_part = true;
    for (bool is_first = true; rest.bytes > 0; is_first = false) {
        struct mapping *next = present_next(table, rest, NULL);
        if (next && range_contains(next->host, rest.start, 1))
            set_part(&part, range_overlap(rest, next->host), next);
        else
            set_part(&part, next ? range_between((uintptr_t)rest.start, (uintptr_t)next->host.start) : rest, NULL);
        if (!part.mapping)
            warn_of_large_gap(channel, &part);
        if (is_first)
            pieces->items[position] = part;
        else
            section_append(pieces, &part);
        part.pointer = NULL;
        rest = range_between(range_end(part.range), range_end(rest));
    }
}

void implicit_divide(const struct channel *channel, struct pieces *pieces, size_t position)
{
    struct present_table *table = channel->device->present;
    struct piece *piece = &pieces->items[position];
    const struct accc_map *map = piece->map;
    struct range whole = map->bytes > 0 ? (struct range){map->base, map->bytes} : piece->range;
    if (whole.bytes == 0 || !whole.start)
        return;
    struct range used = range_overlap(piece->range, whole);
    struct mapping *found = present_find_often(table, whole.start, whole.bytes);
    if (found && range_contains(found->host, whole.start, whole.bytes)) {
        set_part(piece, whole, found);
    } else if (!found && (map->bytes > 0 || (map->flags & ACCC_MAP_PRESENT))) {
        set_part(piece, whole, NULL);
        piece->stays_absent = (map->flags & ACCC_MAP_PRESENT) || needs_no_mapping(channel->device, piece);
    } else if (found && used.bytes == 0) {
        set_part(piece, range_overlap(whole, found->host), found);
    } else if (needs_no_mapping(channel->device, piece)) {
        piece->mapping = found;
        piece->stays_absent = true;
    } else if (find_own_mapping(table, piece)) {
        found = find_own_mapping(table, piece);
        set_part(piece, found->host, found);
        /* Empty the inferred section, so that the launch does not mistake neighbouring mappings for parts of this
         * array. */
        if (map->bytes == 0)
            ((struct accc_dimension *)map->dimensions)->length = 0;
    } else {
        set_part(piece, (map->flags & ACCC_MAP_LOOSE) && map->bytes == 0 ? existing_part(channel, piece) : used, NULL);
        if (found)
            divide_at_mappings(channel, pieces, position);
    }
}

void implicit_check_unbounded(const struct channel *channel, const struct piece *piece)
{
    struct device *device = channel->device;
    if (!piece->base)
        return;
    const struct mapping *target = present_find_target(device->present, piece->base);
    if (target && target->origin == MAPPING_INFERRED)
        present_fail_unbounded(channel->site, "", piece->map->name, target);
    if (!target && (piece->map->flags & ACCC_MAP_PRESENT) && !device_is_shared(device, piece->base) &&
        !heap_find(device, piece->base).start && !tally_has(&device->present->empty_sections, piece->base) &&
        !device_reaches_host(device))
        present_fail_absent(channel->site, piece->map->name, (struct range){piece->base, 1});
}

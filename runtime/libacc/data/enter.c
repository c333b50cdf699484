/* Entry to a data lifetime. The steps run over all of a directive's items in turn, so the order of its clauses does
 * not matter: explicit data is mapped, then implicit data, then all is counted and copied, and last attached. */
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/check/check.h"
#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/data/transfer.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/managed/coherence.h"
#include "runtime/libacc/profile/events.h"

#include <stdalign.h>
#include <stdlib.h>

enum { NEVER_CREATES = ACCC_MAP_PRESENT | ACCC_MAP_NO_CREATE };

struct mapping *clauses_find_whole(const struct channel *channel, const char *name, struct range range)
{
    struct mapping *mapping = present_find(&channel->device->present, range.start, range.bytes);
    if (mapping && !range_contains(mapping->host, range.start, range.bytes))
        present_fail_collision(channel->site, name, range, mapping, true);
    return mapping;
}

void clauses_announce(acc_event_t type, const struct channel *channel, const struct mapping *mapping)
{
    if (profile_is_on())
        profile_data_event(type, channel,
                           &(struct profile_data){mapping->name, mapping->is_implicit, mapping->host.start,
                                                  mapping->device.start, mapping->host.bytes});
}

static struct mapping *find_mapping(const struct channel *channel, const struct piece *piece)
{
    const struct present_table *table = &channel->device->present;
    if (!(piece->map->flags & (ACCC_MAP_IMPLICIT | ACCC_MAP_NO_CREATE)))
        return clauses_find_whole(channel, piece->map->name, piece->range);
    struct mapping *first = present_find(table, piece->range.start, 1);
    return first ? first : present_find(table, piece->range.start, piece->range.bytes);
}

/* ---- Creating ---- */

/* The device's copy of `base` is as aligned as a kernel may assume of the host's, and on a cache line where that
 * leaves a choice. Most arrays therefore start their allocation, and AddressSanitizer guards both their ends. */
static struct mapping *create_mapping(struct channel *channel, const struct piece *first, struct range range)
{
    uintptr_t aligned_base = (uintptr_t)first->base / alignof(max_align_t) * alignof(max_align_t);
    size_t padding = ((uintptr_t)range.start - aligned_base) % CACHE_LINE;
    struct range allocation = {.bytes = padding + range.bytes};
    channel->map = first->map;
    allocation.start = channel_allocate(channel, first->map->name, allocation.bytes);
    channel->map = NULL;
    struct mapping *mapping =
        present_add(&channel->device->present, range, allocation.start + padding, first->map->name, channel->site);
    mapping->allocation = allocation;
    const struct device *device = channel->device;
    if (check_is_on())
        check_mapping_created(channel, mapping, first->map->flags);
    else if (device->driver->adopt && !(first->map->flags & (ACCC_MAP_CAPTURE | ACCC_MAP_DEVICE_RESIDENT)))
        device->driver->adopt(device->context, mapping->device.start, range.start, range.bytes);
    mapping->is_implicit = first->map->flags & ACCC_MAP_IMPLICIT;
    clauses_announce(acc_ev_create, channel, mapping);
    return mapping;
}

static int compare_starts(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)(*(struct piece *const *)left)->range.start;
    uintptr_t b = (uintptr_t)(*(struct piece *const *)right)->range.start;
    return (a > b) - (a < b);
}

/* Rows that lie end to end are one block, which the program may also index as a whole. */
static bool continues_rows(const struct piece *first, struct range range, const struct piece *next)
{
    return first->is_row && next->is_row && next->map == first->map && next->dimensions == first->dimensions &&
           (uintptr_t)next->range.start == range_end(range);
}

/* Pieces that overlap get one mapping, of their union. */
static void create_mappings(struct channel *channel, struct piece **absent, size_t count)
{
    qsort(absent, count, sizeof *absent, compare_starts);
    for (size_t begin = 0, end; begin < count; begin = end) {
        struct range range = absent[begin]->range;
        bool holds_rows = false;
        for (end = begin + 1; end < count; end++) {
            struct range next = absent[end]->range;
            if (continues_rows(absent[begin], range, absent[end]))
                holds_rows = true;
            else if ((uintptr_t)next.start >= range_end(range))
                break;
            if (range_end(next) > range_end(range))
                range.bytes = range_end(next) - (uintptr_t)range.start;
        }
        struct mapping *mapping = create_mapping(channel, absent[begin], range);
        mapping->holds_rows = holds_rows;
        for (size_t i = begin; i < end; i++)
            absent[i]->mapping = mapping;
    }
}

static bool may_create(struct device *device, const struct piece *piece)
{
    unsigned flags = piece->map->flags;
    /* Bounds are inferred for a pointer from acc_malloc too, if no deviceptr clause names it. */
    if ((flags & ACCC_MAP_IMPLICIT) && heap_find(device, piece->range.start).start)
        return false;
    return !(flags & NEVER_CREATES) && (!coherence_is_shared(device, piece->range.start) || (flags & ACCC_MAP_CAPTURE));
}

static void map_pieces(struct channel *channel, struct pieces *pieces, bool is_implicit)
{
    struct piece **absent = NULL;
    size_t count = 0, capacity = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece *piece = &pieces->items[i];
        if (piece->range.bytes == 0 || (bool)(piece->map->flags & ACCC_MAP_IMPLICIT) != is_implicit)
            continue;
        piece->mapping = find_mapping(channel, piece);
        if (!piece->mapping && may_create(channel->device, piece)) {
            absent = memory_grow(absent, count, &capacity, sizeof *absent);
            absent[count++] = piece;
        }
    }
    if (absent)
        create_mappings(channel, absent, count);
    free(absent);
}

/* ---- Counting and filling ---- */

static void count_piece(struct channel *channel, struct piece *piece, enum counter counter)
{
    struct device *device = channel->device;
    if (piece->range.bytes == 0) {
        piece->is_counted = piece->base && !piece->is_row && !(piece->map->flags & ACCC_MAP_ATTACH);
        if (piece->is_counted)
            tally_add(&device->empty_sections, piece->base, counter);
        return;
    }
    if (!piece->mapping && !(piece->mapping = find_mapping(channel, piece))) {
        if ((piece->map->flags & ACCC_MAP_PRESENT) && !coherence_is_shared(device, piece->range.start))
            present_fail_absent(channel->site, piece->map->name, piece->range);
        return;
    }

    struct mapping *mapping = piece->mapping;
    present_add_alias(&device->present, mapping, piece->base);
    mapping->users |= queue_bit(channel->queue);
    piece->is_counted = mapping->counted_turn != device->present.turn;
    mapping->counted_turn = device->present.turn;
    mapping->counts[counter] += piece->is_counted;
}

/* The gaps of a new piece come along, since one copy is faster than many. Zeros go first, so that what another item
 * copies to the same place stays. */
static void fill_pieces(struct channel *channel, const struct pieces *pieces, uint64_t first_turn)
{
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        channel->map = piece->map;
        if ((piece->map->flags & ACCC_MAP_ZERO) && piece->mapping && piece->mapping->created_turn == first_turn)
            channel_zero(channel, mapping_translate(piece->mapping, piece->range.start), piece->range.bytes);
    }
    channel->map = NULL;

    struct transfer transfer = {.channel = channel};
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        unsigned flags = piece->map->flags;
        if (!piece->mapping)
            continue;
        bool is_new = piece->mapping->created_turn == first_turn &&
                      range_contains(piece->mapping->host, piece->range.start, piece->range.bytes);
        if (is_new && (piece->is_table || (flags & (ACCC_MAP_IN | ACCC_MAP_ALWAYS_IN))))
            transfer_range(&transfer, piece, piece->range);
        else if (!piece->is_table && (flags & ACCC_MAP_ALWAYS_IN))
            transfer_piece(&transfer, piece);
    }
    transfer_close(&transfer);
}

/* ---- Attaching ---- */

static void attach_pieces(struct channel *channel, struct pieces *pieces)
{
    struct pointer_writer writer = {.channel = channel};
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece *piece = &pieces->items[i];
        if (!piece->pointer)
            continue;
        struct mapping *target = piece->mapping;
        if (piece->range.bytes == 0 && piece->base)
            target = present_find_target(&channel->device->present, piece->base);
        /* Device code takes the host's address for managed memory. */
        if (!target && piece->base && !coherence_manages(channel->device, piece->base))
            continue;
        piece->is_attached =
            attach_pointer(&writer, piece->pointer, target ? mapping_translate(target, piece->base) : piece->base);
        if (target && !piece->is_attached && coherence_manages(channel->device, piece->pointer))
            range_set_add(&channel->device->present.stranded, &target->host);
        /* Kernels can now reach it without naming it. */
        if (piece->is_attached && target)
            target->users = QUEUE_MASK_ALL;
    }
    pointer_writer_close(&writer);
}

void clauses_enter(struct channel *channel, struct pieces *pieces, enum counter counter)
{
    struct present_table *table = &channel->device->present;
    uint64_t first_turn = ++table->turn;
    map_pieces(channel, pieces, false);
    map_pieces(channel, pieces, true);
    for (size_t i = 0; i < pieces->count; i++) {
        if (i > 0 && pieces->items[i].map != pieces->items[i - 1].map)
            table->turn++;
        count_piece(channel, &pieces->items[i], counter);
    }
    fill_pieces(channel, pieces, first_turn);
    attach_pieces(channel, pieces);
}

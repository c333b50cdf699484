/* The exit actions of data clauses, and the update directive. On exit, all the reference counts are decreased first, so
 * that items which name the same bytes agree on whether the mapping is ending. Then pointers are detached, data is
 * copied out, and device memory is released. */
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/bare_pointers.h"
#include "runtime/libacc/data/blocks.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/data/deep.h"
#include "runtime/libacc/data/layout.h"
#include "runtime/libacc/data/snapshot.h"
#include "runtime/libacc/data/transfer.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

struct ending {
    struct mapping **mappings;
    size_t count, capacity;
    queue_mask users;
};

static void drop_count(struct ending *ending, struct mapping *mapping, enum counter counter, bool finalize)
{
    /* A mapping from acc_map_data keeps one dynamic count, which only acc_unmap_data removes. */
    size_t least = counter == COUNTER_DYNAMIC && !mapping->block;
    if (mapping->counts[counter] <= least)
        return;
    mapping->counts[counter] = finalize ? least : mapping->counts[counter] - 1;
    if (mapping->counts[COUNTER_STRUCTURED] > 0 || mapping->counts[COUNTER_DYNAMIC] > 0)
        return;
    mapping->is_ending = true;
    ending->users |= mapping->users;
    ending->mappings = memory_grow(ending->mappings, ending->count, &ending->capacity, sizeof *ending->mappings);
    ending->mappings[ending->count++] = mapping;
}

static bool finalizes(const struct piece *piece)
{
    return piece->map->flags & ACCC_MAP_FINALIZE;
}

static void detach_pieces(struct channel *channel, const struct pieces *pieces)
{
    struct pointer_writer writer = {.channel = channel};
    for (size_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].is_attached)
            detach_pointer(&writer, pieces->items[i].pointer, finalizes(&pieces->items[i]));
    pointer_writer_close(&writer);
}

static bool is_copied_out(const struct piece *piece)
{
    const struct mapping *mapping = piece->mapping;
    unsigned flags = piece->map->flags;
    if (!mapping || piece->is_table || (mapping->is_ending && mapping->must_return))
        return false;
    /* Do not copy out an explicit mapping for such an item. Loose bounds, for example, may overlap a different
     * array. */
    if ((flags & (ACCC_MAP_LOOSE | ACCC_MAP_PRESENT | ACCC_MAP_REMAINDER)) && mapping->origin == MAPPING_EXPLICIT)
        return false;
    return (flags & ACCC_MAP_ALWAYS_OUT) || ((flags & ACCC_MAP_OUT) && mapping->is_ending && !mapping->is_constant);
}

static void return_whole(struct channel *channel, struct mapping *mapping)
{
    const struct accc_map map = {.name = mapping->name, .flags = ACCC_MAP_IMPLICIT};
    if (mapping->snapshot) {
        channel->map = &map;
        snapshot_copy_out(channel, mapping);
        channel->map = NULL;
        return;
    }
    struct transfer transfer = {.channel = channel, .is_out = true};
    transfer_range(&transfer, &(struct piece){.map = &map, .mapping = mapping}, mapping->host);
    transfer_close(&transfer);
}

static void return_pointers(struct channel *channel, const struct pieces *pieces)
{
    for (const struct piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        if (piece->map->layout && piece->map->layout->is_assigned && piece->mapping &&
            (piece->mapping->is_ending || mapping_may_overhang(piece->mapping)) &&
            (is_copied_out(piece) || piece->mapping->must_return))
            layout_return(channel, piece);
}

static void copy_out_pieces(struct channel *channel, const struct pieces *pieces, enum counter counter)
{
    struct transfer transfer = {.channel = channel, .is_out = true};
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        struct mapping *mapping = piece->mapping;
        if (!is_copied_out(piece))
            continue;
        /* Adjacent rows that became one mapping may be named one at a time in `exit data`. The first ends the whole
         * mapping, so it must copy out all the rows. */
        if (mapping->is_ending && mapping->holds_rows && !piece->is_row && counter == COUNTER_DYNAMIC)
            transfer_range(&transfer, piece, mapping->host);
        else
            transfer_piece(&transfer, piece);
    }
    transfer_close(&transfer);
}

static void remove_mapping(struct channel *channel, struct mapping *mapping)
{
    clauses_announce(acc_ev_delete, channel, mapping);
    channel->map =
        &(struct accc_map){.name = mapping->name, .flags = mapping_is_implicit(mapping) ? ACCC_MAP_IMPLICIT : 0};
    block_release(channel, mapping->block);
    channel->map = NULL;
    present_remove(channel->device->present, mapping);
}

/* Before a mapping ends, this waits for the other queues that have used it, so that a missing `wait` cannot leave a
 * kernel using freed memory. An async exit also waits for the synchronous stream, since a construct in a chain
 * (queue/chain.h) drops its counts before its kernels have finished. */
static void exit_pieces(struct channel *channel, const struct pieces *pieces, enum counter counter)
{
    struct ending ending = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        if (piece->is_counted && piece->mapping)
            drop_count(&ending, piece->mapping, counter, finalizes(piece));
        else if (piece->is_counted)
            tally_remove(&channel->device->present->empty_sections, piece->base, counter, finalizes(piece));
    }
    channel_await(channel, channel->device, ending.users, true);
    if (channel->queue && ending.count > 0)
        channel_finish_stream(channel->device);
    detach_pieces(channel, pieces);
    copy_out_pieces(channel, pieces, counter);
    for (size_t i = 0; i < ending.count; i++)
        if (ending.mappings[i]->must_return)
            return_whole(channel, ending.mappings[i]);
    return_pointers(channel, pieces);
    for (size_t i = 0; i < ending.count; i++)
        remove_mapping(channel, ending.mappings[i]);
    free(ending.mappings);
}

void clauses_exit_structured(struct channel *channel, struct pieces *pieces)
{
    exit_pieces(channel, pieces, COUNTER_STRUCTURED);
}

void clauses_exit_dynamic(struct channel *channel, struct pieces *pieces)
{
    struct present_table *table = channel->device->present;
    bare_pointers_resolve(channel, pieces);
    deep_add_targets(channel->device, channel->site, pieces, DEEP_EXIT);
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece *piece = &pieces->items[i];
        if (i == 0 || piece->map != piece[-1].map)
            table->turn++;
        if (piece->range.bytes == 0) {
            piece->is_counted = !piece->is_row && !(piece->map->flags & ACCC_MAP_ATTACH);
            piece->is_attached = piece->pointer != NULL;
        } else if ((piece->mapping = clauses_find_whole(channel, piece->map->name, piece->range))) {
            piece->is_counted = piece->mapping->counted_turn != table->turn;
            piece->mapping->counted_turn = table->turn;
            piece->is_attached = piece->pointer && piece->mapping->counts[COUNTER_DYNAMIC] > 0;
        } else {
            piece->is_attached = piece->pointer && device_manages(channel->device, piece->range.start);
        }
    }
    exit_pieces(channel, pieces, COUNTER_DYNAMIC);
}

void clauses_discard(struct channel *channel, struct mapping *mapping)
{
    channel_await(channel, channel->device, mapping->users, true);
    remove_mapping(channel, mapping);
}

/* For a section on a table of pointers, only the rows are updated. The table itself is skipped, and need not be
 * present. */
void clauses_update(struct channel *channel, struct pieces *pieces)
{
    struct transfer transfer = {.channel = channel};
    deep_add_targets(channel->device, channel->site, pieces, DEEP_UPDATE);
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece *piece = &pieces->items[i];
        unsigned flags = piece->map->flags;
        if (piece->range.bytes == 0 || piece->is_table)
            continue;
        if (!(piece->mapping = clauses_find_whole(channel, piece->map->name, piece->range))) {
            if ((flags & ACCC_MAP_IF_PRESENT) || device_is_shared(channel->device, piece->range.start))
                continue;
            bare_pointers_refuse_update(channel, piece);
            present_fail_absent(channel->site, piece->map->name, piece->range);
        }
        if (transfer.is_out != (bool)(flags & ACCC_MAP_OUT)) {
            transfer_close(&transfer);
            transfer.is_out = !transfer.is_out;
        }
        transfer_piece(&transfer, piece);
    }
    transfer_close(&transfer);
}

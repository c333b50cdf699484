/* The entry actions of data clauses. Each step is done for all of a directive's items before the next step begins, so
 * the order of the clauses does not matter. The steps are:
 * - map the explicit items, then the implicit objects, then the sections that the compiler inferred for pointers;
 * - increase the reference counts;
 * - zero the data or copy it in;
 * - attach pointers. */
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/blocks.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/data/deep.h"
#include "runtime/libacc/data/implicit.h"
#include "runtime/libacc/data/layout.h"
#include "runtime/libacc/data/snapshot.h"
#include "runtime/libacc/data/transfer.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

enum { NEVER_CREATES = ACCC_MAP_PRESENT | ACCC_MAP_NO_CREATE };

struct mapping *clauses_find_whole(const struct channel *channel, const char *name, struct range range)
{
    struct mapping *mapping = present_find_often(channel->device->present, range.start, range.bytes);
    if (mapping && !range_contains(mapping->host, range.start, range.bytes))
        present_fail_collision(channel->site, name, range, mapping, true);
    return mapping;
}

void clauses_announce(acc_event_t type, const struct channel *channel, const struct mapping *mapping)
{
    if (profile_is_on())
        hooks.profile->mapping(type, channel, mapping);
}

static struct mapping *find_mapping(const struct channel *channel, const struct piece *piece)
{
    const struct present_table *table = channel->device->present;
    if (!(piece->map->flags & ACCC_MAP_NO_CREATE))
        return clauses_find_whole(channel, piece->map->name, piece->range);
    struct mapping *first = present_find(table, piece->range.start, 1);
    return first ? first : present_find(table, piece->range.start, piece->range.bytes);
}

/* ---- Creating ---- */

/* Whether the piece needs a snapshot (snapshot.h): some of its bytes may not exist on the host, or must not be
 * overwritten when it is copied out. */
static bool needs_snapshot(const struct piece *piece)
{
    unsigned flags = piece->map->flags;
    if (flags & ACCC_MAP_OUT_IF_CHANGED)
        return true;
    if (implicit_origin(piece->map) == MAPPING_INFERRED)
        return flags & (ACCC_MAP_LOOSE | ACCC_MAP_SPARSE);
    return piece->is_part && (flags & ACCC_MAP_OUT);
}

/* Creates one mapping for several overlapping pieces, whose union is `range`. */
static struct mapping *create_mapping(struct channel *channel, struct piece *const *pieces, size_t count,
                                      struct range range)
{
    struct device *device = channel->device;
    const struct accc_map *map = channel->map = pieces[0]->map;
    bool may_be_near = count == 1 && (map->flags & ACCC_MAP_NEAR) && !check_is_on();
    struct block *block = block_for(channel, map->name, range, pieces[0]->base, may_be_near);
    channel->map = NULL;
    struct mapping *mapping =
        present_add(device->present, range, block_translate(block, range.start), map->name, channel->site);
    mapping->block = block;
    mapping->origin = implicit_origin(map);
    unsigned flags = 0;
    bool has_snapshot = false;
    for (size_t i = 0; i < count; i++) {
        pieces[i]->mapping = mapping;
        flags |= pieces[i]->map->flags;
        has_snapshot |= needs_snapshot(pieces[i]);
    }
    mapping->is_constant = flags & ACCC_MAP_CONSTANT;
    mapping->must_return = flags & ACCC_MAP_OUT_IF_CHANGED;
    if (mapping->origin == MAPPING_INFERRED || pieces[0]->is_part)
        present_reserve(device->present, mapping);
    if (check_is_on())
        hooks.check->mapping_created(channel, mapping, map->flags);
    else if (device->driver->adopt && !(map->flags & (ACCC_MAP_CAPTURE | ACCC_MAP_DEVICE_RESIDENT)) && !has_snapshot &&
             !block->is_joint)
        device->driver->adopt(device->context, mapping->device.start, range.start, range.bytes);
    clauses_announce(acc_ev_create, channel, mapping);
    if (has_snapshot) {
        channel_close_and_wait(channel);
        channel->map = map;
        snapshot_copy_in(channel, mapping, flags & ACCC_MAP_LOOSE);
        channel->map = NULL;
    }
    return mapping;
}

static int compare_starts(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)(*(struct piece *const *)left)->range.start;
    uintptr_t b = (uintptr_t)(*(struct piece *const *)right)->range.start;
    return (a > b) - (a < b);
}

/* Whether `next` is a row that starts where the previous rows end. Such rows become one mapping, since the program may
 * also index them as a single array. */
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
        create_mapping(channel, absent + begin, end - begin, range)->holds_rows = holds_rows;
    }
}

static bool may_create(struct device *device, const struct piece *piece)
{
    unsigned flags = piece->map->flags;
    if (flags & ACCC_MAP_IMPLICIT)
        return !piece->stays_absent;
    return !(flags & NEVER_CREATES) && (!device_is_shared(device, piece->range.start) || (flags & ACCC_MAP_CAPTURE));
}

/* The order in which items are mapped. STAGE_EXPECTED is for a struct that must already be present. It comes last,
 * since a section inferred for another item may be the only part of the struct that is present. */
enum stage { STAGE_EXPLICIT, STAGE_OBJECTS, STAGE_INFERRED, STAGE_EXPECTED, STAGE_COUNT };

static enum stage stage_of(const struct accc_map *map)
{
    enum mapping_origin origin = implicit_origin(map);
    if (origin != MAPPING_INFERRED)
        return origin == MAPPING_EXPLICIT ? STAGE_EXPLICIT : STAGE_OBJECTS;
    return (map->flags & ACCC_MAP_PRESENT) && (map->flags & ACCC_MAP_REMAINDER) ? STAGE_EXPECTED : STAGE_INFERRED;
}

static void map_pieces(struct channel *channel, struct pieces *pieces, enum stage stage)
{
    for (size_t i = 0, undivided = pieces->count; i < undivided; i++) {
        struct piece *piece = &pieces->items[i];
        if (stage_of(piece->map) != stage)
            continue;
        if (stage != STAGE_EXPLICIT)
            implicit_divide(channel, pieces, i);
        else if (piece->range.bytes > 0)
            piece->mapping = find_mapping(channel, piece);
    }
    struct piece **absent = NULL;
    size_t count = 0, capacity = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece *piece = &pieces->items[i];
        if (piece->range.bytes > 0 && !piece->mapping && stage_of(piece->map) == stage &&
            may_create(channel->device, piece)) {
            absent = memory_grow(absent, count, &capacity, sizeof *absent);
            absent[count++] = piece;
        }
    }
    if (absent)
        create_mappings(channel, absent, count);
    free(absent);
}

/* ---- Counting and filling ---- */

static bool must_be_present(struct device *device, const struct piece *piece)
{
    unsigned flags = piece->map->flags;
    if (!(flags & ACCC_MAP_PRESENT) || device_is_shared(device, piece->range.start))
        return false;
    /* An inferred section may be absent if its bounds are loose, or if the device can reach the memory anyway. The
     * launch then looks up the pointer itself. */
    return implicit_origin(piece->map) != MAPPING_INFERRED ||
           !((flags & ACCC_MAP_LOOSE) || heap_find(device, piece->range.start).start || device_reaches_host(device));
}

/* Makes sure that what an implicit item writes is copied out, even if the mapping was created for another name that
 * only reads it. An inferred section with exact bounds needs no help, as it copies out its own bytes. */
static void note_implicit_write(struct mapping *mapping, const struct piece *piece)
{
    mapping->grain |= piece->map->grain ? piece->map->grain : 1;
    if (mapping->origin == MAPPING_INFERRED)
        mapping->must_return |= mapping->snapshot || implicit_origin(piece->map) == MAPPING_IMPLICIT;
    else
        mapping_note_unnamed_use(mapping);
}

static void count_piece(struct channel *channel, struct piece *piece, enum counter counter, uint64_t first_turn)
{
    struct device *device = channel->device;
    if (piece->map->flags & ACCC_MAP_UNBOUNDED) {
        implicit_check_unbounded(channel, piece);
        return;
    }
    if (piece->range.bytes == 0) {
        piece->is_counted = piece->base && !piece->is_row && !(piece->map->flags & ACCC_MAP_ATTACH);
        if (piece->is_counted)
            tally_add(&device->present->empty_sections, piece->base, counter);
        return;
    }
    if (!piece->mapping && !(piece->map->flags & ACCC_MAP_IMPLICIT))
        piece->mapping = find_mapping(channel, piece);
    if (!piece->mapping) {
        if (must_be_present(device, piece))
            present_fail_absent(channel->site, piece->map->name, piece->range);
        return;
    }

    struct mapping *mapping = piece->mapping;
    if (implicit_origin(piece->map) != MAPPING_INFERRED || mapping->origin == MAPPING_INFERRED ||
        (piece->map->flags & ACCC_MAP_REMAINDER))
        present_add_alias(device->present, mapping, piece->base, piece->pointer && !piece->is_row);
    if (piece->map->owner && !piece->is_row)
        present_add_alias(device->present, mapping, piece->map->owner, false);
    /* Do not count an explicit mapping that merely covers part of this implicit item. It may belong to another thread,
     * and the extra count would keep that thread from copying it out. */
    if (piece->is_part && mapping->origin == MAPPING_EXPLICIT && mapping->created_turn < first_turn) {
        piece->mapping = NULL;
        return;
    }
    if ((piece->map->flags & ACCC_MAP_OUT) && (piece->map->flags & ACCC_MAP_IMPLICIT))
        note_implicit_write(mapping, piece);
    mapping->users |= queue_bit(channel->queue);
    piece->is_counted = mapping->counted_turn != device->present->turn;
    mapping->counted_turn = device->present->turn;
    mapping->counts[counter] += piece->is_counted;
}

/* Zeroes data and copies it in. A new piece is copied whole, with any gaps, since one large copy is faster than many
 * small ones. Zeroing comes first, so that it cannot erase what another item copies to the same place. */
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
        if (!piece->mapping || piece->mapping->snapshot ||
            ((flags & ACCC_MAP_REMAINDER) && piece->mapping->origin == MAPPING_EXPLICIT) ||
            (implicit_origin(piece->map) == MAPPING_INFERRED && piece->mapping->origin == MAPPING_IMPLICIT))
            continue;
        bool is_new = piece->mapping->created_turn == first_turn &&
                      range_contains(piece->mapping->host, piece->range.start, piece->range.bytes);
        if (is_new && (piece->is_table || (flags & (ACCC_MAP_IN | ACCC_MAP_ALWAYS_IN))))
            transfer_range(&transfer, piece, piece->range);
        else if (!piece->is_table && (flags & ACCC_MAP_ALWAYS_IN))
            transfer_piece(&transfer, piece);
        else if (is_new && piece->map->deep)
            deep_transfer_needed(&transfer, piece);
    }
    transfer_close(&transfer);
}

/* ---- Attaching ---- */

/* `present(s.p)` attaches the pointer (section 2.7.5). It is not detached at the end, since programs also set such
 * pointers by hand. A pointer to managed memory has no target. */
static void attach_for_good(struct pointer_writer *writer, const struct piece *piece, struct mapping *target)
{
    const struct mapping *holder = present_find(writer->channel->device->present, piece->pointer, sizeof(void *));
    if (!holder || (target ? mapping_is_implicit(target) : !piece->base))
        return;
    const struct attachment *attachment = attach_is_attached(holder, piece->pointer);
    if (attachment && attachment->value == (target ? mapping_translate(target, piece->base) : piece->base))
        return;
    attach_pointer(writer, piece->pointer, target, piece->base);
    if (target)
        target->users = QUEUE_MASK_ALL;
}

static void attach_pieces(struct channel *channel, struct pieces *pieces, uint64_t first_turn)
{
    struct pointer_writer writer = {.channel = channel};
    for (size_t i = 0; i < pieces->count; i++) {
        struct piece *piece = &pieces->items[i];
        if (!piece->pointer)
            continue;
        struct mapping *target = piece->mapping;
        if (piece->range.bytes == 0 && piece->base)
            target = present_find_target(channel->device->present, piece->base);
        /* A pointer with no target mapping is attached only if it is null or points to managed memory, for which device
         * code uses the host's address. */
        if (!target && piece->base && !device_manages(channel->device, piece->base))
            continue;
        if ((piece->map->flags & ACCC_MAP_ATTACH) && (piece->map->flags & ACCC_MAP_PRESENT)) {
            attach_for_good(&writer, piece, target);
            continue;
        }
        piece->is_attached = attach_pointer(&writer, piece->pointer, target, piece->base);
        if (target && !piece->is_attached && device_manages(channel->device, piece->pointer))
            range_set_add(&channel->device->present->stranded, &target->host);
        /* A kernel on any queue can now reach the target through the pointer, without naming it. */
        if (piece->is_attached && target)
            target->users = QUEUE_MASK_ALL;
    }
    for (const struct piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        if (piece->map->layout && (piece->map->flags & ACCC_MAP_IN) && piece->mapping &&
            (piece->mapping->created_turn == first_turn || mapping_may_overhang(piece->mapping)))
            layout_attach(&writer, piece);
    pointer_writer_close(&writer);
}

void clauses_enter(struct channel *channel, struct pieces *pieces, enum counter counter)
{
    struct present_table *table = channel->device->present;
    uint64_t first_turn = ++table->turn;
    bool has_stage[STAGE_COUNT] = {false};
    deep_add_targets(channel->device, channel->site, pieces, DEEP_ENTER);
    for (size_t i = 0; i < pieces->count; i++)
        has_stage[stage_of(pieces->items[i].map)] = true;
    for (enum stage stage = STAGE_EXPLICIT; stage < STAGE_COUNT; stage++)
        if (has_stage[stage])
            map_pieces(channel, pieces, stage);
    for (size_t i = 0; i < pieces->count; i++) {
        if (i > 0 && pieces->items[i].map != pieces->items[i - 1].map)
            table->turn++;
        count_piece(channel, &pieces->items[i], counter, first_turn);
    }
    fill_pieces(channel, pieces, first_turn);
    attach_pieces(channel, pieces, first_turn);
}

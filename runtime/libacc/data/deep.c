/* Follows the tables that the compiler makes from shapes. The list of pieces is also the queue of a breadth-first
 * search, so a long linked list needs no deep recursion. */
#include "runtime/libacc/data/deep.h"

#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

/* ---- Members ---- */

struct member_walk {
    struct range range;
    void (*visit)(void *context, const char *element, const struct accc_deep_member *member);
    void *context;
};

/* `array` is the address of any element of the array that `part` is in. */
static void walk_elements(const struct member_walk *walk, const struct accc_deep_type *type, const char *array,
                          struct range part)
{
    long size = (long)type->bytes;
    long lead = ((long)((uintptr_t)part.start - (uintptr_t)array) % size + size) % size;
    for (char *element = part.start - lead; part.bytes > 0 && (uintptr_t)element < range_end(part); element += size) {
        for (const struct accc_deep_member *member = type->members; member < type->members + type->count; member++) {
            struct range shared = range_overlap(walk->range, (struct range){element + member->offset, member->bytes});
            if (shared.bytes == 0)
                continue;
            walk->visit(walk->context, element, member);
            if (member->inner && member->rank == 0)
                walk_elements(walk, member->inner, element + member->offset, shared);
        }
    }
}

/* Visits the listed members that overlap a range of the piece, in order of address, and inside nested structs too. */
static void for_each_member(const struct piece *piece, struct member_walk walk)
{
    walk_elements(&walk, piece->map->deep, piece->base, walk.range);
}

/* ---- Transfers ---- */

struct partial_transfer {
    struct transfer *transfer;
    const struct piece *piece;
    struct range rest; /* that has been neither copied nor skipped */
};

static void skip_member(void *context, const char *element, const struct accc_deep_member *member)
{
    struct partial_transfer *partial = context;
    if (member->rank == 0 && !(member->flags & ACCC_MEMBER_EXCLUDED))
        return;
    uintptr_t start = (uintptr_t)element + member->offset;
    struct range before = range_between((uintptr_t)partial->rest.start, start);
    if (before.bytes > 0)
        transfer_range(partial->transfer, partial->piece, before);
    partial->rest = range_between(start + member->bytes, range_end(partial->rest));
}

void deep_transfer_included(struct transfer *transfer, const struct piece *piece, struct range range)
{
    struct partial_transfer partial = {transfer, piece, range};
    for_each_member(piece, (struct member_walk){range, skip_member, &partial});
    if (partial.rest.bytes > 0)
        transfer_range(transfer, piece, partial.rest);
}

static void copy_if_needed(void *context, const char *element, const struct accc_deep_member *member)
{
    const struct partial_transfer *partial = context;
    if (member->rank == 0 && (member->flags & ACCC_MEMBER_NEEDED))
        transfer_range(partial->transfer, partial->piece,
                       range_overlap(partial->rest, (struct range){(char *)element + member->offset, member->bytes}));
}

void deep_transfer_needed(struct transfer *transfer, const struct piece *piece)
{
    struct partial_transfer partial = {transfer, piece, piece->range};
    for_each_member(piece, (struct member_walk){piece->range, copy_if_needed, &partial});
}

/* ---- Finding the targets ---- */

/* A pointer that the search has followed. */
struct followed {
    const char *address;
    UT_hash_handle hh;
};

/* The search from one item of a clause. */
struct search {
    struct device *device;
    const struct accc_site *site;
    struct pieces *pieces;
    enum deep_action action;
    unsigned flags;     /* for the items that it adds */
    struct piece piece; /* whose members it is visiting; a copy, since the list moves as it grows */
    struct followed *followed;
};

/* False if the pointer was followed before: several pointers may lead to one struct, or form a cycle. */
static bool mark_followed(struct search *search, const char *address)
{
    struct followed *entry;
    HASH_FIND_PTR(search->followed, &address, entry);
    if (entry)
        return false;
    entry = memory_allocate(1, sizeof *entry);
    entry->address = address;
    HASH_ADD_PTR(search->followed, address, entry);
    return true;
}

static void forget_followed(struct search *search)
{
    struct followed *entry = search->followed;
    HASH_CLEAR(hh, search->followed);
    while (entry) {
        struct followed *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}

static struct added_item *new_item(struct search *search, struct accc_map map)
{
    struct added_item *item = memory_allocate(1, sizeof *item + map.rank * sizeof *item->dimensions);
    item->next = search->pieces->added;
    item->map = map;
    return search->pieces->added = item;
}

static void follow_member(void *context, const char *element, const struct accc_deep_member *member)
{
    struct search *search = context;
    char *address = (char *)element + member->offset;
    if (member->rank == 0 || ((member->flags & ACCC_MEMBER_POINTER) && !mark_followed(search, address)))
        return;
    struct accc_map map = {.name = member->name, .flags = search->flags, .base = address, .deep = member->inner};
    map.flags |= (search->piece.map->flags & ACCC_MAP_IN) | (member->flags & ACCC_MEMBER_NEEDED ? ACCC_MAP_IN : 0);
    if (member->flags & ACCC_MEMBER_CONSTANT)
        map.flags &= ~(ACCC_MAP_OUT | ACCC_MAP_ALWAYS_OUT | ACCC_MAP_OUT_IF_CHANGED);
    if (member->flags & ACCC_MEMBER_POINTER) {
        map.pointer = address;
        memcpy(&map.base, address, sizeof map.base);
    }
    /* The bounds of a null pointer need not make sense. */
    map.rank = map.base ? member->rank : 0;
    struct added_item *item = new_item(search, map);
    item->map.dimensions = item->dimensions;
    if (map.base)
        member->bounds(element, item->dimensions);
    section_add_item(search->pieces, search->site, &item->map);
}

static void follow_run(void *context, struct range run)
{
    struct search *search = context;
    for_each_member(&search->piece, (struct member_walk){run, follow_member, search});
}

static bool is_absent(const struct search *search, struct range range)
{
    return search->device && !present_find(search->device->present, range.start, range.bytes);
}

/* Data that is absent at an exit or an update may have been freed, so its pointers are not read. */
static void follow_piece(struct search *search, struct piece piece)
{
    search->piece = piece;
    if (piece.map->deep && !piece.is_table && piece.range.bytes > 0 &&
        (search->action == DEEP_ENTER || !is_absent(search, piece.range)))
        section_for_each_run(&search->piece, follow_run, search);
}

/* An implicit item copies its targets in, and copies out what has changed, since a target may be read-only. If the item
 * is present, its targets came with it.
 */
static void follow_implicit(struct search *search, struct piece piece)
{
    const struct accc_map *map = piece.map;
    const struct present_table *table = search->device->present;
    if (map->bytes > 0) {
        piece.range = (struct range){map->base, map->bytes};
        piece.rank = 0;
    }
    const struct mapping *found = present_find(table, piece.range.start, piece.range.bytes);
    if (piece.range.bytes == 0 || (found && range_contains(found->host, piece.range.start, piece.range.bytes)) ||
        heap_find(search->device, piece.base).start || heap_find(search->device, piece.range.start).start)
        return;
    if (map->bytes == 0 && (map->flags & ACCC_MAP_LOOSE)) {
        if (present_find_target(table, piece.base))
            return;
        error_fatal(search->site, ERROR_INVALID_DATA_SECTION,
                    "'%s' cannot be deep-copied, because it is not known which of its elements exist\n"
                    "  note: give its bounds in a data clause",
                    map->name);
    }
    search->flags = ACCC_MAP_IN | ACCC_MAP_OUT_IF_CHANGED;
    /* A clause of the same directive overrides the shape of the pointer that it names. */
    for (const struct piece *other = search->pieces->items; other < search->pieces->items + search->pieces->count;
         other++)
        if (other->pointer && !(other->map->flags & ACCC_MAP_IMPLICIT) &&
            range_contains(piece.range, other->pointer, sizeof(void *)))
            mark_followed(search, (const char *)other->pointer);
    /* Targets are mapped before implicit items are, and may lie in this one. An explicit twin keeps it in one piece. */
    if (!found && !(map->flags & ACCC_MAP_REMAINDER)) {
        struct accc_map twin = *map;
        bool may_change = map->bytes > 0 ? !(map->flags & ACCC_MAP_CONSTANT) : map->flags & ACCC_MAP_OUT;
        twin.flags = ACCC_MAP_IN | (may_change ? ACCC_MAP_OUT : 0);
        twin.rank = piece.rank;
        twin.pointer = NULL;
        section_add_item(search->pieces, search->site, &new_item(search, twin)->map);
    }
    follow_piece(search, piece);
}

static void search_from(struct search *search, struct piece root)
{
    struct pieces *pieces = search->pieces;
    size_t first = pieces->count;
    search->flags = root.map->flags & ~ACCC_MAP_NEAR;
    if (search->device && (root.map->flags & ACCC_MAP_IMPLICIT))
        follow_implicit(search, root);
    else
        follow_piece(search, root);
    for (size_t i = first; i < pieces->count; i++) {
        follow_piece(search, pieces->items[i]);
        /* `update self` leaves constant data alone. */
        if (search->action == DEEP_UPDATE && (search->flags & ~pieces->items[i].map->flags & ACCC_MAP_OUT))
            pieces->items[i].range.bytes = 0;
    }
}

void deep_add_targets(struct device *device, const struct accc_site *site, struct pieces *pieces,
                      enum deep_action action)
{
    struct search search = {device, site, pieces, action};
    for (size_t i = 0, roots = pieces->count; i < roots; i++) {
        struct piece root = pieces->items[i];
        if (!root.map->deep)
            continue;
        if (!device || !device_is_shared(device, root.range.start))
            search_from(&search, root);
        /* Each item counts its targets by itself, whichever items share a directive with it. */
        if (i + 1 == roots || pieces->items[i + 1].map != root.map)
            forget_followed(&search);
    }
}

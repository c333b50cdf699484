/* Walks the dimensions of sections. */
#include "runtime/libacc/data/section.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

struct expansion {
    struct pieces *pieces;
    const struct accc_site *site;
};

static char *element(char *base, const struct accc_dimension *dimension, long index)
{
    return (char *)((uintptr_t)base + ((uintptr_t)dimension->lower + (uintptr_t)index) * dimension->stride);
}

/* The range from the first byte of the piece's first element to the last byte of its last element. */
static struct range bounds(const struct accc_site *site, const struct piece *piece)
{
    struct range range = {piece->base, piece->dimensions[piece->rank - 1].stride};
    bool is_empty = !piece->base, is_too_large = false;
    for (unsigned i = 0; i < piece->rank; i++) {
        const struct accc_dimension *dimension = &piece->dimensions[i];
        if (dimension->length < 0)
            error_fatal(site, ERROR_INVALID_DATA_SECTION, "'%s' has a negative length, %ld", piece->map->name,
                        dimension->length);
        size_t span;
        is_empty |= dimension->length == 0;
        is_too_large |= __builtin_mul_overflow((size_t)dimension->length - 1, dimension->stride, &span);
        is_too_large |= __builtin_add_overflow(range.bytes, span, &range.bytes);
        range.start = element(range.start, dimension, 0);
    }
    if (is_empty)
        return (struct range){range.start, 0};
    if (is_too_large || range.bytes > PTRDIFF_MAX || range_end(range) < (uintptr_t)range.start)
        error_fatal(site, ERROR_INVALID_DATA_SECTION, "'%s' at %p is larger than the address space", piece->map->name,
                    (void *)range.start);
    return range;
}

void section_append(struct pieces *pieces, const struct piece *piece)
{
    pieces->items = memory_grow(pieces->items, pieces->count, &pieces->capacity, sizeof *piece);
    pieces->items[pieces->count++] = *piece;
}

static void add_section(struct expansion *expansion, struct piece piece);

struct table_walk {
    struct expansion *expansion;
    const struct piece *table;
};

static void add_rows(void *context, struct range run)
{
    const struct table_walk *walk = context;
    const struct piece *table = walk->table;
    for (void **pointer = (void **)run.start; (uintptr_t)pointer < range_end(run); pointer++)
        add_section(walk->expansion, (struct piece){.map = table->map,
                                                    .base = *pointer,
                                                    .pointer = pointer,
                                                    .dimensions = table->dimensions + table->rank,
                                                    .is_row = true});
}

/* Adds a piece that covers the dimensions up to and including the first whose elements are pointers to follow. If there
 * is such a dimension, it then adds each row. */
static void add_section(struct expansion *expansion, struct piece piece)
{
    const struct accc_dimension *last = piece.map->dimensions + piece.map->rank - 1, *end = piece.dimensions;
    while (end < last && !end->is_indirect)
        end++;
    piece.rank = (unsigned)(end - piece.dimensions) + 1;
    piece.is_table = end < last;
    piece.range = bounds(expansion->site, &piece);
    section_append(expansion->pieces, &piece);
    if (piece.is_table)
        section_for_each_run(&piece, add_rows, &(struct table_walk){expansion, &piece});
}

void section_add_item(struct pieces *pieces, const struct accc_site *site, const struct accc_map *map)
{
    struct piece piece = {.map = map, .base = map->base, .pointer = map->pointer, .dimensions = map->dimensions};
    if (map->flags & ACCC_MAP_ATTACH) {
        piece.base = piece.pointer ? *piece.pointer : NULL;
        section_append(pieces, &piece);
    } else if (map->rank == 0) {
        piece.range = (struct range){map->base, map->base ? map->bytes : 0};
        section_append(pieces, &piece);
    } else {
        add_section(&(struct expansion){pieces, site}, piece);
    }
}

struct pieces section_pieces(const struct accc_site *site, const struct accc_map *maps, unsigned count)
{
    struct pieces pieces = {0};
    for (unsigned i = 0; i < count; i++)
        section_add_item(&pieces, site, &maps[i]);
    return pieces;
}

void section_free(struct pieces pieces)
{
    for (struct added_item *item = pieces.added, *next; item; item = next) {
        next = item->next;
        free(item);
    }
    free(pieces.items);
}

struct run_walk {
    void (*visit)(void *context, struct range run);
    void *context;
    const struct accc_dimension *outermost_contiguous;
    size_t run_bytes;
};

static void visit_runs(const struct run_walk *walk, const struct accc_dimension *dimension, char *start)
{
    if (dimension == walk->outermost_contiguous)
        walk->visit(walk->context, (struct range){start, walk->run_bytes});
    else
        for (long i = 0; i < dimension->length; i++)
            visit_runs(walk, dimension + 1, start + (size_t)i * dimension->stride);
}

void section_for_each_run(const struct piece *piece, void (*visit)(void *context, struct range run), void *context)
{
    if (piece->range.bytes == 0)
        return;
    if (piece->rank == 0) {
        visit(context, piece->range);
        return;
    }
    const struct accc_dimension *inner = &piece->dimensions[piece->rank - 1];
    size_t run_bytes = (size_t)inner->length * inner->stride;
    for (; inner > piece->dimensions && run_bytes == inner[-1].stride; inner--)
        run_bytes *= (size_t)inner[-1].length;
    visit_runs(&(struct run_walk){visit, context, inner, run_bytes}, piece->dimensions, piece->range.start);
}

void accc_add_section(struct accc_pointer *pointer, const struct accc_map *map)
{
    if (map->base != pointer->base || !map->rank || map->dimensions->length <= 0)
        return;
    uintptr_t known = (uintptr_t)pointer->inside;
    uintptr_t begin = (uintptr_t)map->base + (uintptr_t)map->dimensions->lower * map->dimensions->stride;
    uintptr_t end = begin + (uintptr_t)map->dimensions->length * map->dimensions->stride;
    /* Inferred bounds may reach past an array into its neighbours, so clip them to the array when its size is known. */
    if ((map->flags & ACCC_MAP_IMPLICIT) && map->bytes) {
        uintptr_t start = (uintptr_t)map->base;
        begin = (long)(begin - start) > 0 ? begin : start;
        end = (long)(end - start) < (long)map->bytes ? end : start + map->bytes;
        if ((long)(end - begin) <= 0)
            return;
    }
    if (pointer->bytes && known + pointer->bytes > end)
        end = known + pointer->bytes;
    if (pointer->bytes && known < begin)
        begin = known;
    pointer->inside = (const void *)begin;
    pointer->bytes = end - begin;
}

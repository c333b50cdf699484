/* A set of cells is a bit set, with one bit for each byte. */
#include "lowering/analysis/scalars/cells.h"

#include <limits.h>

static uint64_t bit_of(uint64_t cell)
{
    return UINT64_C(1) << (cell % CELLS_PER_WORD);
}

bool cells_can_split(const struct type *type)
{
    return type->size > 0 && type->size <= CELL_LIMIT;
}

static void add_object(struct cells *cells, const struct type *type, uint64_t offset)
{
    if (type->kind == TYPE_RECORD) {
        FOR_EACH (member, type->record->members)
            add_object(cells, member->is_bit_field ? &type_char : member->type, offset + member->bit_offset / CHAR_BIT);
    } else if (type->kind == TYPE_ARRAY) {
        for (int64_t i = 0; i < type->length; i++)
            add_object(cells, type->target, offset + i * type->target->size);
    } else {
        for (uint64_t cell = offset; cell < offset + type->size && cell < CELL_LIMIT; cell++)
            cells->words[cell / CELLS_PER_WORD] |= bit_of(cell);
    }
}

struct cells cells_of_type(const struct type *type)
{
    struct cells cells = {0};
    add_object(&cells, cells_can_split(type) ? type : &type_char, 0);
    return cells;
}

bool cells_join(struct cells *cells, const struct cells *more)
{
    uint64_t added = 0;
    for (size_t i = 0; i < COUNT_OF(cells->words); i++) {
        added |= more->words[i] & ~cells->words[i];
        cells->words[i] |= more->words[i];
    }
    return added != 0;
}

void cells_intersect(struct cells *cells, const struct cells *others)
{
    for (size_t i = 0; i < COUNT_OF(cells->words); i++)
        cells->words[i] &= others->words[i];
}

bool cells_include(const struct cells *cells, const struct cells *others)
{
    struct cells both = *cells;
    return !cells_join(&both, others);
}

void cells_remove(struct cells *cells, uint64_t first, uint64_t count)
{
    for (uint64_t cell = first; cell < first + count; cell++)
        cells->words[cell / CELLS_PER_WORD] &= ~bit_of(cell);
}

bool cells_hold_any(const struct cells *cells, uint64_t first, uint64_t count)
{
    for (uint64_t cell = first; cell < first + count; cell++)
        if (cells->words[cell / CELLS_PER_WORD] & bit_of(cell))
            return true;
    return false;
}

bool cells_are_empty(const struct cells *cells)
{
    return !cells_join(&(struct cells){0}, cells);
}

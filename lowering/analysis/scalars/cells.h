/* Sets of the bytes of one variable, for data-flow analysis. Each byte is a cell, except that a variable that is too
 * large, or of unknown size, is a single cell. */
#ifndef LOWERING_ANALYSIS_SCALARS_CELLS_H
#define LOWERING_ANALYSIS_SCALARS_CELLS_H

#include "frontend/tree/type.h"

enum { CELL_LIMIT = 2048, CELLS_PER_WORD = 64 };

struct cells {
    uint64_t words[CELL_LIMIT / CELLS_PER_WORD];
};

bool cells_can_split(const struct type *type);
/* Every byte that is not padding. */
struct cells cells_of_type(const struct type *type);

/* Returns whether `cells` grew. */
bool cells_join(struct cells *cells, const struct cells *more);
void cells_intersect(struct cells *cells, const struct cells *others);
bool cells_include(const struct cells *cells, const struct cells *others);
void cells_remove(struct cells *cells, uint64_t first, uint64_t count);
bool cells_hold_any(const struct cells *cells, uint64_t first, uint64_t count);
bool cells_are_empty(const struct cells *cells);

#endif

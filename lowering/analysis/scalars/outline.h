/* Outlines speed up flow analysis. An outline gives each long block a guide, which says which of the block's statements
 * the flow of one variable's value must visit. */
#ifndef LOWERING_ANALYSIS_SCALARS_OUTLINE_H
#define LOWERING_ANALYSIS_SCALARS_OUTLINE_H

#include "lowering/analysis/effects.h"
#include "lowering/analysis/scalars.h"
#include "lowering/analysis/scalars/cells.h"
#include "support/map.h"

/* An outline with only `arena` and `code` set is valid. It has no guides, so every statement is visited. */
struct outline {
    struct arena *arena;
    const struct stmt *code;
    struct map *places, *effects; /* by statement */
};

const struct effects *outline_effects(struct outline *outline, const struct stmt *stmt);

/* Prepares for a flow from the end of `start`. False if the outline does not know that statement. */
bool outline_mark_start(struct outline *outline, const struct stmt *start);

/* Null unless the statement is a long block of the outline's code. */
struct guide *outline_guide(struct outline *outline, const struct stmt *stmt);

bool guide_has_variable(const struct guide *guide, const struct variable *variable);
/* These take and return positions in the block. This one finds the next statement, from `at`, that matters while the
 * variable does not hold the value: a statement that contains `start`, or that a jump may enter. */
size_t guide_next_entry(const struct guide *guide, size_t at, const struct stmt *start);
/* The next statement that may read the value, is certain to overwrite some of `live`, or may jump away other than by
 * `return`. If `live` is null, any statement that names the variable counts too. */
size_t guide_next_stop(struct guide *guide, size_t at, const struct variable *variable, const struct cells *live);
size_t guide_next_return(const struct guide *guide, size_t at);

#endif

/* Private and reduction clauses that name a part of an object, such as `s.x` or `t[2]`. The private copy is substituted
 * for expressions that are spelled like the clause's item, so any other way to reach the part must first be rewritten
 * to that spelling. */
#ifndef LOWERING_DIRECTIVES_PARTS_H
#define LOWERING_DIRECTIVES_PARTS_H

#include "lowering/plan.h"

/* Rewrites every use of the part in `code` to the clause's spelling, and reports an error for a use that cannot be
 * rewritten. For a reduction only stores matter, since the part has no meaningful value inside the loop. `loop` is
 * null, or the loop around `code`, which gives bounds to the subscripts. */
void unify_spellings(struct plan *plan, struct stmt *code, const struct stmt *loop, const struct clause_item *item,
                     bool is_reduced);

#endif

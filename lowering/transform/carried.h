/* What one of a nest's iterations hands to the next that the same lane runs: reductions, and the gang's own variables.
 * The nest's independence says nothing of these, so a transformation must not part a read of one from its update. */
#ifndef LOWERING_TRANSFORM_CARRIED_H
#define LOWERING_TRANSFORM_CARRIED_H

#include "lowering/transform/transform.h"

expr_list nest_carried(const struct nest *nest);
bool expr_uses_carried(const struct expr *expr, expr_list carried);
bool stmt_uses_carried(const struct stmt *stmt, expr_list carried);
/* Whether each statement of `body` that uses something carried passes it to nothing else. */
bool carried_stays_in_statements(struct arena *arena, const struct stmt *body, expr_list carried);

#endif

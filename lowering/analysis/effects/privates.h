/* The variables that a directive replaces by new objects inside it. */
#ifndef LOWERING_ANALYSIS_EFFECTS_PRIVATES_H
#define LOWERING_ANALYSIS_EFFECTS_PRIVATES_H

#include "frontend/tree/tree.h"

/* For a STMT_DIRECTIVE: those that are wholly private or firstprivate, and the indices of its loops. */
variable_list privates_of_directive(struct arena *arena, const struct stmt *stmt);

/* What a STMT_DIRECTIVE's clauses evaluate when it starts: arguments, bounds and firstprivate objects. */
expr_list privates_clause_inputs(struct arena *arena, const struct stmt *stmt);

#endif

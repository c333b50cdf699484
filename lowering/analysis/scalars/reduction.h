/* Recognising a reduction that nobody declared. */
#ifndef LOWERING_ANALYSIS_SCALARS_REDUCTION_H
#define LOWERING_ANALYSIS_SCALARS_REDUCTION_H

#include "frontend/tree/tree.h"

/* The operator by which every use of the variable in the loop combines it with other values, or OPERATOR_NONE. */
enum operator_kind reduction_operator(struct arena *arena, const struct stmt *loop, const struct variable *variable);

#endif

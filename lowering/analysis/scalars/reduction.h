/* Recognising a reduction that nobody declared. */
#ifndef LOWERING_ANALYSIS_SCALARS_REDUCTION_H
#define LOWERING_ANALYSIS_SCALARS_REDUCTION_H

#include "frontend/tree/tree.h"

/* The operator by which every use of the variable in the loop combines it with other values, or OPERATOR_NONE. */
enum operator_kind reduction_operator(struct arena *arena, const struct stmt *loop, const struct variable *variable);

/* OPERATOR_MAX or OPERATOR_MIN if `expr` yields the greater or lesser of two pure operands, by `?:`, by fmax or fmin,
 * or by a function that only returns such a `?:`; else OPERATOR_NONE. */
enum operator_kind reduction_extremum(struct arena *arena, const struct expr *expr, const struct expr *operands[2]);

#endif

/* Turning polynomials and formulas back into C. None of their symbols may be hidden. */
#ifndef LOWERING_ANALYSIS_ALGEBRA_EXPRESS_H
#define LOWERING_ANALYSIS_ALGEBRA_EXPRESS_H

#include "lowering/analysis/algebra/symbol.h"

/* A long, written as a person would. It overflows only if a part of it is too large for a long. */
struct expr *express_poly(struct arena *arena, struct poly poly);

/* An int that neither traps nor overflows, whatever values the variables have. */
struct expr *express_formula(struct arena *arena, const struct formula *formula);

#endif

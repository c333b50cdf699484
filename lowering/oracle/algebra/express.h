/* Turning polynomials and formulas back into C. None of their symbols may be hidden. */
#ifndef LOWERING_ORACLE_ALGEBRA_EXPRESS_H
#define LOWERING_ORACLE_ALGEBRA_EXPRESS_H

#include "lowering/oracle/algebra/symbol.h"

/* An expression of type long, written as a person would write it. It overflows only if one of its parts is too large
 * for a long. */
struct expr *express_poly(struct arena *arena, struct poly poly);

/* An int that neither traps nor overflows, whatever values the variables have. */
struct expr *express_formula(struct arena *arena, const struct formula *formula);

#endif

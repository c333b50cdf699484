/* Asks isl whether a formula has a solution in integers. */
#ifndef LOWERING_ORACLE_AFFINE_SOLVER_H
#define LOWERING_ORACLE_AFFINE_SOLVER_H

#include "lowering/oracle/algebra/formula.h"

struct solver;
struct solver *solver_create(struct arena *arena);
void solver_destroy(struct solver *solver);

enum solution {
    SOLUTION_NONE,
    SOLUTION_FOUND,
    SOLUTION_UNSURE /* a solution was found, but only after dropping constraints, so it may not be real */
};

/* The definitions of the formula's symbols count as part of it. If isl takes too many steps, the algebra is marked as
 * exhausted. */
enum solution solver_solve(struct solver *solver, struct algebra *algebra, const struct formula *formula);

#endif

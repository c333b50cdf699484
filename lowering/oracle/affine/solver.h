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
    SOLUTION_UNSURE /* one was found, but only by treating something that varies as free */
};

/* The symbols' definitions count as part of the formula. Too much work exhausts the algebra. */
enum solution solver_solve(struct solver *solver, struct algebra *algebra, const struct formula *formula);

#endif

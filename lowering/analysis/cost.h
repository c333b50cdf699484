/* Static estimates that steer schedules and fill -Minfo=intensity. No result depends on them. */
#ifndef LOWERING_ANALYSIS_COST_H
#define LOWERING_ANALYSIS_COST_H

#include "frontend/tree/tree.h"

/* The cost of one iteration of a loop, without its inner loops. Callees with a body are included, and a repeated load
 * is counted once. */
enum { LIBRARY_CALL_OPERATIONS = 20 }; /* the operations that one of `library_calls` counts as */

struct cost {
    unsigned floating_operations, other_operations;
    unsigned library_calls; /* calls of libm, except those that compile to one instruction */
    unsigned bytes_loaded, bytes_stored;
    int excess_of_floats; /* how many more operators and libm calls work on floats than on wider numbers */
};

struct cost cost_of_iteration(struct arena *arena, const struct stmt *loop);
/* The cost of any code outside its loops. The loops of its callees are left out too. */
struct cost cost_outside_loops(struct arena *arena, const struct stmt *code);

/* Whether the lvalue counts as a memory access. Scalar and struct variables are taken to be in registers. */
bool cost_is_in_memory(const struct expr *lvalue);
/* `math_name` is from library_math_name. */
bool cost_is_one_instruction(const char *math_name);

#endif

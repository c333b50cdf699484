/* Static estimates that steer schedules and fill -Minfo=intensity. No result depends on them. */
#ifndef LOWERING_ANALYSIS_COST_H
#define LOWERING_ANALYSIS_COST_H

#include "frontend/tree/tree.h"

/* One iteration of a loop, without its inner loops; callees with a body are included, and a repeated load once. */
enum { LIBRARY_CALL_OPERATIONS = 20 }; /* that one of `library_calls` is worth */

struct cost {
    unsigned floating_operations, other_operations;
    unsigned library_calls; /* libm, other than what is one instruction */
    unsigned bytes_loaded, bytes_stored;
    int excess_of_floats; /* how many more operators and libm calls work on floats than on wider numbers */
};

struct cost cost_of_iteration(struct arena *arena, const struct stmt *loop);
/* The same for any code, without the loops of its callees either. */
struct cost cost_outside_loops(struct arena *arena, const struct stmt *code);

/* Scalars and structs with names of their own are taken to be in registers. */
bool cost_is_in_memory(const struct expr *lvalue);
/* `math_name` is from library_math_name. */
bool cost_is_one_instruction(const char *math_name);

#endif

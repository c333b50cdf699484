/* Searches for what a piece of code holds: accesses, loops, and operations that may trap. */
#ifndef LOWERING_ANALYSIS_CONTENTS_H
#define LOWERING_ANALYSIS_CONTENTS_H

#include "frontend/tree/tree.h"

/* The numbers, pointers and structs that the code loads or stores through subscripts and pointers. */
expr_list find_accesses(struct arena *arena, const struct stmt *code);
/* The lvalues that it assigns, other than scalar variables. */
expr_list find_stores(struct arena *arena, const struct stmt *code);
/* Whether the code has a loop that is not known to be short enough to unroll. */
bool code_has_long_loop(struct arena *arena, const struct stmt *code);
/* Whether the code may stop the program or take a long time, for some values of its variables. Memory accesses are not
 * counted. */
bool code_may_trap(const struct stmt *code);
/* Whether the expression is the address of a compound literal, or of a part of one. */
bool expr_is_literal_address(const struct expr *expr);
/* Whether the code creates more than plain scalars: an array, a struct, or an object whose address it takes. */
bool code_has_own_storage(struct arena *arena, const struct stmt *code);
/* Whether any part of the expression is a floating-point number, so that it may raise an exception. */
bool expr_has_floating(const struct expr *expr);
/* An integer division or remainder by anything but a positive constant. */
bool expr_divides_by_unknown(const struct expr *expr);
/* Whether the code or a callee has such a division. */
bool code_divides_by_unknown(struct arena *arena, const struct stmt *code);

#endif

/* Small questions about variables and nodes, and searches for the nodes of one kind. */
#ifndef FRONTEND_TREE_QUERY_H
#define FRONTEND_TREE_QUERY_H

#include "frontend/tree/tree.h"

/* Whether the variable has static storage duration. */
bool variable_is_static(const struct variable *variable);
/* Whether the variable is static and other functions can name it. */
bool variable_is_global(const struct variable *variable);
/* Whether the two lists have a member in common. */
bool variables_meet(variable_list a, variable_list b);

/* Whether this is a plain or compound assignment, an increment or a decrement. All store to their first operand. */
bool expr_is_assignment(const struct expr *expr);
bool expr_is_bit_field(const struct expr *expr);
/* Whether this is a signed operation that can overflow, and -fwrapv makes it wrap around. */
bool expr_overflow_wraps(const struct expr *expr);

bool stmt_is_loop(const struct stmt *stmt);
/* The `for` that is the whole body of `loop`, or null. */
struct stmt *tight_inner_loop(const struct stmt *loop);
/* Copies an if, switch or loop with an empty body and no `else`. The copy shares its other children with `stmt`. */
struct stmt *stmt_header(struct arena *arena, const struct stmt *stmt);

/* Whether the test is true of any expression in the statement. */
bool stmt_has_expr(const struct stmt *stmt, bool (*test)(const struct expr *expr));

/* These find all nodes of one kind in `stmt`, including `stmt` itself. Outer nodes come first. */
stmt_list find_statements(struct arena *arena, const struct stmt *stmt, enum stmt_kind kind);
expr_list find_expressions(struct arena *arena, const struct stmt *stmt, enum expr_kind kind);
/* The outermost `for` loops in `stmt` of which `test` is true. */
stmt_list find_outer_loops(struct arena *arena, const struct stmt *stmt, bool (*test)(const struct stmt *loop));
/* Whether `stmt` is or contains a `for`, `while` or `do` loop. */
bool stmt_has_loop(struct arena *arena, const struct stmt *stmt);

#endif

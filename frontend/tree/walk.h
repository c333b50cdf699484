/* Visiting, copying and comparing trees. */
#ifndef FRONTEND_TREE_WALK_H
#define FRONTEND_TREE_WALK_H

#include "frontend/tree/tree.h"

/* Either callback may be null. One is called before the node's children, may rewrite the node in place, and returns
 * whether to visit them. Statement expressions are entered. Clause expressions and extents inside types are not. */
struct visitor {
    bool (*stmt)(struct stmt *stmt, void *context);
    bool (*expr)(struct expr *expr, void *context);
    void *context;
};

/* All of these accept null. */
void walk_stmt(struct stmt *stmt, const struct visitor *visitor);
void walk_expr(struct expr *expr, const struct visitor *visitor);

/* Deep copies that share variables, types and every payload pointer with the original. */
struct stmt *clone_stmt(struct arena *arena, const struct stmt *stmt);
struct expr *clone_expr(struct arena *arena, const struct expr *expr);

/* The extents in the type name of a cast, a compound literal or `sizeof`, which are evaluated where it stands. */
void walk_named_extents(const struct expr *expr, const struct visitor *visitor);
/* Gives the node types of its own, and lets the visitor rewrite their extents. */
void rewrite_extents(struct arena *arena, struct expr *expr, const struct visitor *visitor);

/* Replaces each use of `variable` by a clone of `replacement` that keeps the use's span. */
void substitute_in_stmt(struct arena *arena, struct stmt *stmt, const struct variable *variable,
                        const struct expr *replacement);
void substitute_in_expr(struct arena *arena, struct expr *expr, const struct variable *variable,
                        const struct expr *replacement);

bool stmt_contains(const struct stmt *outer, const struct stmt *inner); /* a statement contains itself */
bool stmt_uses(const struct stmt *stmt, const struct variable *variable);
bool expr_uses(const struct expr *expr, const struct variable *variable);

/* The same operations on the same variables and constants. */
bool expr_same(const struct expr *a, const struct expr *b);
/* Equal for expressions that are expr_same. It differs from run to run. */
uint64_t expr_hash(const struct expr *expr);
/* Evaluates an integer constant expression. */
bool expr_constant(const struct expr *expr, int64_t *value);
/* What is under any implicit conversions. */
struct expr *expr_unconverted(const struct expr *expr);
/* The function that an EXPR_CALL calls directly; null for any other node. */
struct function *expr_callee(const struct expr *expr);
/* What is inside any blocks of exactly one statement. */
struct stmt *stmt_unwrapped(const struct stmt *stmt);

#endif

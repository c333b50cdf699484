/* Visiting, copying and comparing trees. */
#ifndef FRONTEND_TREE_WALK_H
#define FRONTEND_TREE_WALK_H

#include "frontend/tree/tree.h"

/* The callbacks of a walk; either may be null. A callback runs before the node's children are visited. It may rewrite
 * the node in place, and returns whether to visit the children. A walk enters statement expressions, but not the
 * expressions in clauses or the extents inside types. */
struct visitor {
    bool (*stmt)(struct stmt *stmt, void *context);
    bool (*expr)(struct expr *expr, void *context);
    void *context;
};

/* All of these accept null. */
void walk_stmt(struct stmt *stmt, const struct visitor *visitor);
void walk_expr(struct expr *expr, const struct visitor *visitor);

/* These copy all statement and expression nodes. The copy shares variables, types, directives and plans with the
 * original. */
struct stmt *clone_stmt(struct arena *arena, const struct stmt *stmt);
struct expr *clone_expr(struct arena *arena, const struct expr *expr);

/* Visits the array extents in the type name of a cast, a compound literal or `sizeof`. They are evaluated as part of
 * that expression. */
void walk_named_extents(const struct expr *expr, const struct visitor *visitor);
/* Lets the visitor rewrite the array extents in the node's types. Types are shared, so changed ones are copied. */
void rewrite_extents(struct arena *arena, struct expr *expr, const struct visitor *visitor);

/* Replaces each use of `variable` by a clone of `replacement` that keeps the use's span. */
void substitute_in_stmt(struct arena *arena, struct stmt *stmt, const struct variable *variable,
                        const struct expr *replacement);
void substitute_in_expr(struct arena *arena, struct expr *expr, const struct variable *variable,
                        const struct expr *replacement);

bool stmt_contains(const struct stmt *outer, const struct stmt *inner); /* a statement contains itself */
bool stmt_uses(const struct stmt *stmt, const struct variable *variable);
bool expr_uses(const struct expr *expr, const struct variable *variable);

/* Whether two expressions apply the same operations to the same variables and constants. */
bool expr_same(const struct expr *a, const struct expr *b);
/* A hash that is equal for expressions that are expr_same. It uses addresses, so it differs from run to run. */
uint64_t expr_hash(const struct expr *expr);
/* Evaluates an integer constant expression. */
bool expr_constant(const struct expr *expr, int64_t *value);
/* The expression without the implicit conversions around it. */
struct expr *expr_unconverted(const struct expr *expr);
/* The function that an EXPR_CALL calls directly; null for any other node. */
struct function *expr_callee(const struct expr *expr);
/* The statement without the blocks around it that hold nothing else. */
struct stmt *stmt_unwrapped(const struct stmt *stmt);

#endif

/* Functions that build new tree nodes. They insert C's implicit conversions, and simplify integer constants and
 * identities such as `x + 0`, so that the result reads well in messages. They do not clone their operands. */
#ifndef FRONTEND_TREE_BUILD_H
#define FRONTEND_TREE_BUILD_H

#include "frontend/tree/tree.h"

/* A generated automatic variable named `__acc_<name>`. */
struct variable *build_temporary(struct arena *arena, const char *name, const struct type *type);

struct expr *build_integer(struct arena *arena, const struct type *type, int64_t value);
struct expr *build_variable(struct arena *arena, struct variable *variable);
/* An implicit conversion; `value` itself if it has the type already. */
struct expr *build_convert(struct arena *arena, const struct type *type, struct expr *value);
/* The same, but printed as a cast. */
struct expr *build_cast(struct arena *arena, const struct type *type, struct expr *value);
struct expr *build_unary(struct arena *arena, enum operator_kind op, struct expr *operand);
/* OPERATOR_MAX and OPERATOR_MIN become conditionals over clones of their operands. */
struct expr *build_binary(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right);
struct expr *build_conditional(struct arena *arena, struct expr *test, struct expr *yes, struct expr *no);
struct expr *build_assign(struct arena *arena, struct expr *target, struct expr *value);
/* Converts an array or a function to a pointer. Any other value is returned unchanged. */
struct expr *build_decay(struct arena *arena, struct expr *value);
struct expr *build_address(struct arena *arena, struct expr *object);
struct expr *build_dereference(struct arena *arena, struct expr *pointer);
struct expr *build_index(struct arena *arena, struct expr *base, struct expr *index);
struct expr *build_member(struct arena *arena, struct expr *record, const struct member *member);
/* The arguments are not converted. */
struct expr *build_call(struct arena *arena, struct function *function, expr_list arguments);
/* Builds a call to a library function that needs no declaration. The parameters get the types of the arguments. */
struct expr *build_library_call(struct arena *arena, const char *name, const struct type *result, expr_list arguments);
/* An unsigned long: a constant, or for variable-length arrays a product of cloned extents. */
struct expr *build_size_of(struct arena *arena, const struct type *type);

struct stmt *build_block(struct arena *arena);
struct stmt *build_declare(struct arena *arena, struct variable *variable, struct expr *value);
struct stmt *build_evaluate(struct arena *arena, struct expr *value);
struct stmt *build_if(struct arena *arena, struct expr *test, struct stmt *yes, struct stmt *no);

#endif

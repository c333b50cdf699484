/* Builds the statements that initialise and combine a reduction's accumulators. An array or a struct is handled one
 * element or member at a time. The functions that return a statement clone the lvalues that they are given. */
#ifndef LOWERING_ELEMENTWISE_H
#define LOWERING_ELEMENTWISE_H

#include "frontend/tree/tree.h"

/* A floating-point sum starts from -0, because adding -0 leaves every value unchanged, even a zero's sign. When
 * rounding downwards, +0 is the identity instead. The identity is built as the negation of a constant with this text,
 * so that a target that supports that rounding mode can recognise it. */
extern const char opposite_of_neutral_zero[];

/* These two take numbers only, not arrays or structs. */
struct expr *reduction_identity(struct arena *arena, enum operator_kind op, const struct type *type);
struct expr *reduction_apply(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right);

struct stmt *reduction_start(struct arena *arena, enum operator_kind op, const struct expr *accumulator);
struct stmt *reduction_combine(struct arena *arena, enum operator_kind op, const struct expr *target,
                               const struct expr *accumulator);
/* Like reduction_combine, for a maximum or minimum that ignores a NaN in the target, as fmax and fmin do. */
struct stmt *reduction_combine_over_nan(struct arena *arena, enum operator_kind op, const struct expr *target,
                                        const struct expr *accumulator);
struct stmt *reduction_combine_lanes(struct arena *arena, enum operator_kind op, const struct expr *accumulator);

/* A floating-point constant converted to `type`. `text` is its spelling as a double. */
struct expr *floating_constant_of(struct arena *arena, const struct type *type, const char *text);
/* Tests of a floating-point value. Both clone `value`. */
struct expr *build_is_nan(struct arena *arena, const struct expr *value);
struct expr *build_is_negative_zero(struct arena *arena, const struct expr *value);

/* The part of a variable that an initialiser's designators name. */
struct expr *designated_part(struct arena *arena, struct variable *variable, designator_path path);
/* The number of elements of an array type. */
struct expr *array_length(struct arena *arena, const struct type *array);

#endif

/* The steps of a reduction as plain statements, element by element and member by member. The lvalues are cloned. */
#ifndef LOWERING_ELEMENTWISE_H
#define LOWERING_ELEMENTWISE_H

#include "frontend/tree/tree.h"

/* A floating sum starts from -0, since adding that changes nothing. When rounding downwards +0 is the neutral one, so a
 * target that can do so recognises the negated constant by this text. */
extern const char opposite_of_neutral_zero[];

/* These two are for numbers. */
struct expr *reduction_identity(struct arena *arena, enum operator_kind op, const struct type *type);
struct expr *reduction_apply(struct arena *arena, enum operator_kind op, struct expr *left, struct expr *right);

struct stmt *reduction_start(struct arena *arena, enum operator_kind op, const struct expr *accumulator);
struct stmt *reduction_combine(struct arena *arena, enum operator_kind op, const struct expr *target,
                               const struct expr *accumulator);
/* The same for a maximum or minimum that passes over a NaN in the target, as fmax and fmin do. */
struct stmt *reduction_combine_over_nan(struct arena *arena, enum operator_kind op, const struct expr *target,
                                        const struct expr *accumulator);
struct stmt *reduction_combine_lanes(struct arena *arena, enum operator_kind op, const struct expr *accumulator);

/* `text` is a constant of type double. */
struct expr *floating_constant_of(struct arena *arena, const struct type *type, const char *text);
/* These clone the floating value. */
struct expr *build_is_nan(struct arena *arena, const struct expr *value);
struct expr *build_is_negative_zero(struct arena *arena, const struct expr *value);

/* The part of a variable that an initialiser's designators name. */
struct expr *designated_part(struct arena *arena, struct variable *variable, designator_path path);
/* The number of elements of an array type. */
struct expr *array_length(struct arena *arena, const struct type *array);

#endif

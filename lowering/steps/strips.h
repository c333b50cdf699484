/* Cutting a loop into strips: it becomes a loop over them, and its own index is computed in its body. */
#ifndef LOWERING_STEPS_STRIPS_H
#define LOWERING_STEPS_STRIPS_H

#include "lowering/steps/step.h"

/* Whether its index is an integer with a constant step, and it is not known to have fewer iterations than that. */
bool loop_can_be_cut(struct arena *arena, const struct stmt *loop, int64_t fewest);
bool loop_steps_by_one(struct arena *arena, const struct stmt *loop);

/* For one of the nest's loops, with `form` and `trips` set. */
struct strip *strip_of(struct nest *nest, const struct stmt *loop);
/* Makes the loop count `strip->number` up to `count`. */
void strip_count_to(struct arena *arena, struct strip *strip, struct stmt *loop, struct expr *count);
/* How many strips of that size cover the loop. */
struct expr *strip_covering(struct arena *arena, const struct strip *strip, const struct expr *size);
/* Declares `first` and `length` in `block`, for a strip of that size from the iteration `start`. */
void strip_declare(struct arena *arena, struct stmt *block, struct strip *strip, struct expr *start,
                   const struct expr *size);
/* The declaration of the old index, `steps` on from `strip->first`. */
struct stmt *strip_index(struct arena *arena, const struct strip *strip, struct expr *steps);
/* A loop of `strip->length` iterations, whose body declares the old index. It makes its own index if `step` is null. */
struct stmt *strip_loop(struct arena *arena, const struct strip *strip, struct variable *step);
/* Makes a loop inside the nest reduce what the nest does. */
void strip_give_reductions(struct arena *arena, struct stmt *loop, const struct nest *nest);

#endif

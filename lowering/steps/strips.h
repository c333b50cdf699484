/* Helpers for strip-mining. A loop that is cut into strips becomes a loop over the strips, and its original index is
 * computed inside its body. */
#ifndef LOWERING_STEPS_STRIPS_H
#define LOWERING_STEPS_STRIPS_H

#include "lowering/steps/step.h"

/* Whether the loop's index is an integer with a small constant step that cannot wrap, and the loop is not expected to
 * have fewer than `fewest` iterations. */
bool loop_can_be_cut(struct arena *arena, const struct stmt *loop, int64_t fewest);
bool loop_steps_by_one(struct arena *arena, const struct stmt *loop);

/* A new strip for one of the nest's loops, with only `form` and `trips` set. */
struct strip *strip_of(struct nest *nest, const struct stmt *loop);
/* Makes the loop count `strip->number` up to `count`. */
void strip_count_to(struct arena *arena, struct strip *strip, struct stmt *loop, struct expr *count);
/* How many strips of that size cover the loop. */
struct expr *strip_covering(struct arena *arena, const struct strip *strip, const struct expr *size);
/* Declares `first` and `length` in `block`, for a strip of that size from the iteration `start`. */
void strip_declare(struct arena *arena, struct stmt *block, struct strip *strip, struct expr *start,
                   const struct expr *size);
/* The declaration of the original index, with the value that it has `steps` iterations after `strip->first`. */
struct stmt *strip_index(struct arena *arena, const struct strip *strip, struct expr *steps);
/* A loop of `strip->length` iterations, whose body declares the original index. `step` is its counter; a new one is
 * made if that is null. */
struct stmt *strip_loop(struct arena *arena, const struct strip *strip, struct variable *step);
/* Gives a loop inside the nest copies of the nest's reductions. */
void strip_give_reductions(struct arena *arena, struct stmt *loop, const struct nest *nest);

#endif

/* Cutting a parallel loop into strips: it becomes a loop over them, and its own index is computed in its body. */
#ifndef LOWERING_TRANSFORM_STRIPS_H
#define LOWERING_TRANSFORM_STRIPS_H

#include "lowering/analysis/loop_form.h"
#include "lowering/transform/transform.h"

struct strip {
    struct loop_form form;   /* of the loop as it was */
    struct variable *trips;  /* a long, declared before the nest */
    struct variable *number; /* the loop's new index */
};

/* Whether its index is an integer with a constant step, and it is not known to have fewer iterations than that. */
bool loop_can_be_cut(struct arena *arena, const struct stmt *loop, int64_t fewest);

/* Declares a constant before the nest, after those declared so far. */
struct expr *nest_declare(struct nest *nest, const char *name, struct expr *value);
/* One for each of the nest's loops, outermost first, with `form` and `trips` set. */
struct strip *nest_measure(struct nest *nest);

/* Roughly how much data the nest goes through. */
struct expr *nest_bytes(const struct nest *nest, const struct strip *strips);

/* Makes the loop count `strip->number` up to `count`. */
void strip_count_to(struct arena *arena, struct strip *strip, struct stmt *loop, struct expr *count);
/* How many strips of that size cover the loop. */
struct expr *strip_covering(struct arena *arena, const struct strip *strip, const struct expr *size);
/* Appends to `block` a declaration of a temporary, and returns it. */
struct expr *block_declare(struct arena *arena, struct stmt *block, const char *name, struct expr *value);
/* Makes the loop one over strips of that size, and declares in `block` the iteration at which one starts. */
struct expr *strip_start(struct arena *arena, struct stmt *block, struct strip *strip, struct stmt *loop,
                         const struct expr *size);
/* Declares in `block` the old index's value at that iteration. */
struct expr *strip_first(struct arena *arena, struct stmt *block, const struct strip *strip, struct expr *start);
/* The int number of iterations, `size` at most, from iteration `start`. */
struct expr *strip_length(struct arena *arena, const struct strip *strip, const struct expr *start,
                          const struct expr *size);
/* The declaration of the old index, `steps` on from the value `base`. */
struct stmt *strip_index(struct arena *arena, const struct strip *strip, const struct expr *base, struct expr *steps);

/* Moves a loop's header and plan to another place in the nest. The reductions stay where they are. */
void nest_move_outwards(struct nest *nest, size_t from, size_t to);

#endif

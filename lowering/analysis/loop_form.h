/* Recognising a counted `for` loop (OpenACC 2.9). */
#ifndef LOWERING_ANALYSIS_LOOP_FORM_H
#define LOWERING_ANALYSIS_LOOP_FORM_H

#include "frontend/tree/tree.h"

/* for (index = first; index `comparison` limit; index += or -= step). The expressions are the loop's own nodes,
 * or new ones where it has none. */
struct loop_form {
    struct variable *index; /* an integer or a pointer */
    bool declares_index;
    struct expr *first;            /* of the index's type */
    struct expr *limit;            /* of the type in which the comparison is made, which may be floating */
    enum operator_kind comparison; /* with the index on the left; `!=` becomes < or > if the loop is straight */
    struct expr *step;             /* an integer; a constant one is positive */
    bool subtracts;
    bool wraps; /* C lets the index step past an end of its type */
    /* If the loop ends by its test, the index has moved towards the limit without wrapping. If this is false, the trip
     * count and the index's values are still exact, and no value occurs twice, but their order is not known. */
    bool is_straight;
};

/* Matches the loop's header only, and does not look at its body. The limit and step must be pure and must not use the
 * index. On failure `why`, if not null, gets a phrase such as "its condition does not compare the index with a
 * bound". */
bool loop_form_match(struct arena *arena, const struct stmt *loop, struct loop_form *form, const char **why);
/* The form of a loop that is known to have one. */
struct loop_form form_of(struct arena *arena, const struct stmt *loop);

/* Whether the test is against an upper limit. With `!=`, this follows the direction in which the step is written. */
bool loop_form_counts_up(const struct loop_form *form);
/* The value of an integer index that the loop's comparison treats as the greatest (`is_up`) or the least. */
uint64_t loop_form_farthest(const struct loop_form *form, bool is_up);

/* The test that the loop has a first iteration. This expression and the next are built from clones of the loop's
 * nodes. */
struct expr *loop_form_runs(struct arena *arena, const struct loop_form *form);
/* The number of iterations, as an unsigned long. It is exact for every loop that ends by its test. */
struct expr *loop_form_trips(struct arena *arena, const struct loop_form *form);

/* The trip count of any loop, if it is a constant; else -1. */
int64_t constant_trips(struct arena *arena, const struct stmt *loop);
/* The index's value, in its type, after `iteration` steps. */
struct expr *loop_form_index_at(struct arena *arena, const struct loop_form *form, struct expr *iteration);

/* The indices of those loops that are counted loops. */
variable_list indices_of(struct arena *arena, stmt_list loops);

#endif

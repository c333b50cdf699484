/* The induction variables of one loop: integers and pointers that each iteration changes by the same amount. */
#ifndef LOWERING_FORM_INDUCTION_H
#define LOWERING_FORM_INDUCTION_H

#include "lowering/form/moving.h"

struct induction {
    struct variable *variable;
    /* The type in which its steps are added up. With `long` the sums are exact; with an unsigned type they wrap. */
    const struct type *arithmetic;
    bool may_wrap;     /* C lets it pass an end of its type */
    expr_list steps;   /* the assignments and increments that change it, in order */
    bool is_irregular; /* it is also changed in some other way, or is not stepped in every iteration */
    bool is_stepped_in_test, is_stepped_in_header;
    size_t reads;        /* of its value, other than to step it */
    struct expr *stride; /* the sum of its steps */
    /* The caller sets these before apply_closed_forms. The closed form is `base + count * stride + offset`, where
     * `count` may be null. */
    struct expr *base, *count, *offset;
};
typedef LIST(struct induction *) induction_list;

/* The loop's induction variables, except those in `pinned`. There are none if a jump can leave or enter an iteration.
 * `changes` describes the loop without its initialisation. */
induction_list find_inductions(struct arena *arena, const struct stmt *loop, const struct changes *changes,
                               variable_list pinned);
struct induction *induction_of(induction_list inductions, const struct expr *name);

/* The signed amount of one of its steps. */
struct expr *induction_amount(struct arena *arena, const struct induction *induction, const struct expr *step);
/* `base + distance`, in the variable's type. */
struct expr *induction_moved(struct arena *arena, const struct induction *induction, struct expr *base,
                             struct expr *distance);

/* Removes their steps from the loop, and replaces their uses by their closed forms. The variables then keep the values
 * that they have before the loop. */
void apply_closed_forms(struct arena *arena, struct stmt *loop, induction_list inductions);

#endif

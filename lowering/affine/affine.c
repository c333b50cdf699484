/* The entry points of this folder. No nest is rescheduled so far. */
#include "lowering/affine/affine.h"

void reshape_nests(struct plan *plan, struct region *region)
{
    (void)plan;
    (void)region;
}

bool choose_affine_steps(struct nest *nest)
{
    (void)nest;
    return false;
}

const char *step_reschedule(struct nest *nest, const struct step *step)
{
    (void)nest;
    (void)step;
    return "the nest is not affine";
}

/* Rescheduling loop nests whose bounds and subscripts are affine. */
#ifndef LOWERING_AFFINE_AFFINE_H
#define LOWERING_AFFINE_AFFINE_H

#include "lowering/steps/step.h"

/* Before the region is divided into kernels. */
void reshape_nests(struct plan *plan, struct region *region);
/* The cost model for a kernel's nest, which comes before the others. Returns whether it has left them nothing to do. */
bool choose_affine_steps(struct nest *nest);

#endif

/* Running neighbouring kernels together, so that what one writes is still in the cache when the next reads it. */
#ifndef LOWERING_FUSION_FUSION_H
#define LOWERING_FUSION_FUSION_H

#include "lowering/plan.h"

void plan_fusion(struct plan *plan);

#endif

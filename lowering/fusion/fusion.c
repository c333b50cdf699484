/* The entry point of this folder. No kernels are fused so far. */
#include "lowering/fusion/fusion.h"

void plan_fusion(struct plan *plan)
{
    (void)plan;
}

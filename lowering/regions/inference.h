/* The bounds that a construct's implicit mappings get from its code. */
#ifndef LOWERING_REGIONS_INFERENCE_H
#define LOWERING_REGIONS_INFERENCE_H

#include "lowering/oracle/footprint.h"
#include "lowering/plan.h"

/* Starts as {plan, region}. The caller destroys the footprints. */
struct inference {
    struct plan *plan;
    struct region *region;
    struct footprints *footprints; /* made when first needed */
};

/* Of an array, or of a pointer's target. Null if they are unknown, or if no target has memory of its own. */
const struct inferred_range *infer_range(struct inference *inference, const struct variable *variable,
                                         struct footprint *footprint);
/* The bytes of a struct from the first member that the code names to the last; or null for all. */
const struct inferred_range *infer_members(const struct inference *inference, const struct variable *variable);

/* Fills in the kernel's `touched`. A clause may name one section of an array, while the kernel also uses another that
 * is present by other means. */
void infer_touched(struct plan *plan, struct kernel *kernel);

/* Those are mapped only as a kernel is launched, when a `copyout` of the same bytes would already have hidden them. */
bool callees_may_read_globals(const struct inference *inference);

#endif

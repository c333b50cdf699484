/* Infers the bounds of a construct's implicit mappings from the accesses in its code. */
#ifndef LOWERING_REGIONS_INFERENCE_H
#define LOWERING_REGIONS_INFERENCE_H

#include "lowering/oracle/footprint.h"
#include "lowering/plan.h"

/* Initialise this as {plan, region}. The caller must destroy `footprints` afterwards. */
struct inference {
    struct plan *plan;
    struct region *region;
    struct footprints *footprints; /* made when first needed */
};

/* The range that the region uses of an array, or of a pointer's target. Null if the bounds are unknown, or if no target
 * has memory of its own. */
const struct inferred_range *infer_range(struct inference *inference, const struct variable *variable,
                                         struct footprint *footprint);
/* The bytes of a struct from the first member that the code names to the last. Null means the whole struct. */
const struct inferred_range *infer_members(const struct inference *inference, const struct variable *variable);

/* Fills in the kernel's `touched`. A clause may name one section of an array, while the kernel also uses another that
 * is present by other means. */
void infer_touched(struct plan *plan, struct kernel *kernel);

/* Whether a routine that the region calls may read globals. Those are mapped only when a kernel is launched. By then an
 * implicit `copyout` of the same bytes would have made them present without copying their values in. */
bool callees_may_read_globals(const struct inference *inference);

#endif

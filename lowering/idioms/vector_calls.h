/* Calls of libm from SIMD lanes. */
#ifndef LOWERING_IDIOMS_VECTOR_CALLS_H
#define LOWERING_IDIOMS_VECTOR_CALLS_H

#include "lowering/plan.h"

/* Rewrites the calls in a row's body that have SIMD versions, and says whether there were any. A copy of a routine is
 * defined at file scope, which only a kernel can ask for. */
bool call_vector_versions(struct plan *plan, struct stmt *body, bool is_in_kernel);

#endif

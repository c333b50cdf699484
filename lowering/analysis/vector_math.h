/* Which of libm's functions the CPU has SIMD versions of. */
#ifndef LOWERING_ANALYSIS_VECTOR_MATH_H
#define LOWERING_ANALYSIS_VECTOR_MATH_H

#include "lowering/plan.h"

bool call_has_vector_version(const struct plan *plan, const struct expr *call);

#endif

/* What the queries about one unit share. */
#ifndef LOWERING_ANALYSIS_AFFINE_ANALYSIS_H
#define LOWERING_ANALYSIS_AFFINE_ANALYSIS_H

#include "lowering/analysis/affine/solver.h"
#include "lowering/analysis/aliasing/origins.h"

struct analysis {
    struct arena *arena; /* for results: each query works in an arena of its own */
    struct solver *solver;
    const struct origins *origins; /* of the function last asked about */
};

#endif

/* The state that all the oracle's queries about one translation unit share. */
#ifndef LOWERING_ORACLE_ANALYSIS_H
#define LOWERING_ORACLE_ANALYSIS_H

#include "lowering/oracle/affine/solver.h"
#include "lowering/oracle/aliasing/origins.h"

struct analysis {
    struct arena *arena; /* for results: each query works in an arena of its own */
    struct solver *solver;
    const struct origins *origins; /* of the function last asked about */
};

#endif

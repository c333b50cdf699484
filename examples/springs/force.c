/* The physics. chain.h declares this function as a routine, so it is compiled for the device too. */
#include "chain.h"

double force_on(const struct chain *chain, int bead)
{
    const double *x = chain->position;
    double stretch = x[bead - 1] - 2 * x[bead] + x[bead + 1];
    return chain->spring->stiffness * stretch - chain->spring->damping * chain->velocity[bead];
}

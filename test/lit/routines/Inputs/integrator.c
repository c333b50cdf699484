/* A library that calls whatever routine it is given, and offers one of its own. */
#include "integrator.h"

double offset = 0.5;
#pragma acc declare copyin(offset)

double shifted(double x)
{
    return x + offset;
}

/* It has the type that it calls through, so no pointer can lead to it on OpenCL. That must not stop the others. */
static integrand chosen;
double through_global(double x)
{
    return chosen(x);
}

void choose(integrand function)
{
    chosen = function;
}

double sum_of(integrand function, int n)
{
    double total = 0;
#pragma acc parallel loop reduction(+:total)
    for (int i = 0; i < n; i++)
        total += function(i);
    return total;
}

/* Plucks a chain of springs, and lets it swing. It shows a struct of pointers that several files share.
 *
 *     make && ./springs
 */
#include "chain.h"

#include <stdio.h>
#include <stdlib.h>

static void advance(struct chain *chain, double dt)
{
#pragma acc parallel loop present(chain[0:1])
    for (int i = 1; i < chain->count - 1; i++)
        chain->velocity[i] += dt * force_on(chain, i) / chain->mass[i];
#pragma acc parallel loop present(chain[0:1])
    for (int i = 1; i < chain->count - 1; i++)
        chain->position[i] += dt * chain->velocity[i];
}

int main(void)
{
    struct spring steel = {.stiffness = 40, .damping = 0.5};
    struct chain *chain = chain_create(1000, &steel);
    if (!chain) {
        fputs("springs: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    chain_to_device(chain);
    for (int step = 0; step < 50; step++)
        advance(chain, 0.01);
    chain_from_device(chain);
    printf("the middle bead is at %.6f\n", chain->position[chain->count / 2]);
    chain_destroy(chain);
    return EXIT_SUCCESS;
}

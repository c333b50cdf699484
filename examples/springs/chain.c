/* Allocates a chain, and moves it to the device and back. */
#include "chain.h"

#include <stdlib.h>

struct chain *chain_create(int count, const struct spring *spring)
{
    struct chain *chain = malloc(sizeof *chain);
    if (!chain)
        return NULL;
    size_t size = sizeof(double);
    *chain = (struct chain){count, calloc(count, size), calloc(count, size), calloc(count, size), spring};
    if (!chain->position || !chain->velocity || !chain->mass) {
        chain_destroy(chain);
        return NULL;
    }
    for (int i = 0; i < count; i++)
        chain->mass[i] = 1 + i % 3;
    chain->position[count / 2] = 1;
    return chain;
}

void chain_destroy(struct chain *chain)
{
    free(chain->position);
    free(chain->velocity);
    free(chain->mass);
    free(chain);
}

/* The struct goes first. Each clause for a member then makes the device's pointer lead to the device's array. */
void chain_to_device(const struct chain *chain)
{
#pragma acc enter data copyin(chain[0:1])
#pragma acc enter data copyin(chain->position[0:chain->count], chain->velocity[0:chain->count])
#pragma acc enter data copyin(chain->mass[0:chain->count])
#pragma acc enter data copyin(chain->spring[0:1])
}

/* The struct goes last. */
void chain_from_device(struct chain *chain)
{
#pragma acc exit data copyout(chain->position[0:chain->count], chain->velocity[0:chain->count])
#pragma acc exit data delete(chain->mass[0:chain->count], chain->spring[0:1])
#pragma acc exit data delete(chain[0:1])
}

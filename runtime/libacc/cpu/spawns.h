/* Further work that a CPU kernel's code asks for. It runs as another kernel once all the gangs have ended, so work
 * that spawns work takes no stack and waits for nothing. */
#ifndef LIBACC_CPU_SPAWNS_H
#define LIBACC_CPU_SPAWNS_H

#include "accc.h"
#include "accc_abi.h"

#include <stdbool.h>

/* Starts null. Any thread may add to it. */
typedef struct spawn *_Atomic spawn_list;

void spawns_add(spawn_list *list, const struct accc_site *site, accc_device_function *function, long count,
                const void *payload, size_t bytes);

/* A kernel, whose argument is the batch itself, with an iteration for each call. */
struct spawn_batch {
    struct accc_kernel kernel;
    struct accc_shape shape;
    struct spawn **spawns;
    size_t count;
};

/* Empties the list, to which no thread is adding. False if it was empty. */
bool spawns_take(spawn_list *list, const struct accc_site *site, struct spawn_batch *batch);
void spawns_free(struct spawn_batch *batch);

#endif

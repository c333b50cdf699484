/* Work that a CPU kernel's code requests with accc_spawn. It runs as another kernel after all the gangs have ended. So
 * spawned work can spawn more without using stack, and never waits. */
#ifndef EXTENSIONS_PACKETS_SPAWNS_H
#define EXTENSIONS_PACKETS_SPAWNS_H

#include "accc.h"
#include "runtime/libacc/pool/kernels/kernel.h"

/* Any thread may add to a kernel's requests. */
void spawns_add(struct cpu_requests *requests, accc_device_function *function, long count, const void *payload,
                size_t bytes);
/* Takes all the requests as one batch, or returns null if there are none. No thread may be adding requests
 * meanwhile. */
struct cpu_batch *spawns_take(struct cpu_requests *requests);
void spawns_free(struct cpu_batch *taken);

#endif

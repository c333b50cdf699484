/* Further work that a CPU kernel's code asks for. It runs as another kernel once all the gangs have ended, so work
 * that spawns work takes no stack and waits for nothing. */
#ifndef EXTENSIONS_PACKETS_SPAWNS_H
#define EXTENSIONS_PACKETS_SPAWNS_H

#include "accc.h"
#include "runtime/libacc/pool/kernels/kernel.h"

/* Any thread may add to a kernel's requests. */
void spawns_add(struct cpu_requests *requests, accc_device_function *function, long count, const void *payload,
                size_t bytes);
/* Empties their list, to which no thread is adding. Null if it was empty. */
struct cpu_batch *spawns_take(struct cpu_requests *requests);
void spawns_free(struct cpu_batch *taken);

#endif

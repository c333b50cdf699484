/* Host functions as packets: those that the host puts in an async queue, and those that device code posts. One thread
 * serves all that is posted, in the order of its ring, while the kernels go on. */
#ifndef EXTENSIONS_PACKETS_HOST_CALLS_H
#define EXTENSIONS_PACKETS_HOST_CALLS_H

#include "accc.h"
#include "runtime/libacc/queue/operation.h"

/* The operation has a copy of the payload until it has run, which it must do exactly once. */
struct operation host_call_pack(const struct accc_site *site, accc_host_function *function, const void *payload,
                                size_t bytes);
void host_call_run(const struct operation *operation);

/* A number from 1 up, the same each time for one function. */
int host_calls_register(const struct accc_site *site, accc_host_function *function);
/* Whether any has been registered or packed. */
bool host_calls_are_used(void);

/* Waits only while the ring is full. A bad number or size is an error at `site`. */
void host_calls_post(const struct accc_site *site, int number, const void *payload, size_t bytes);
/* Waits for all that has been posted so far, unless the caller is one of those functions. */
void host_calls_await(void);

#endif

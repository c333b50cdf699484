/* Runs host functions as packets. The host can put one in an async queue, and device code can post one with accc_post.
 * All posted calls go into one ring, and a single thread runs them in order while the kernels continue. */
#ifndef EXTENSIONS_PACKETS_HOST_CALLS_H
#define EXTENSIONS_PACKETS_HOST_CALLS_H

#include "accc.h"
#include "runtime/libacc/queue/operation.h"

/* Makes an operation that calls `function`. It holds a copy of the payload, which host_call_run frees, so it must be
 * run exactly once. */
struct operation host_call_pack(const struct accc_site *site, accc_host_function *function, const void *payload,
                                size_t bytes);
void host_call_run(const struct operation *operation);

/* Returns a number, from 1 up, by which device code can post the function. Registering a function again gives the same
 * number. */
int host_calls_register(const struct accc_site *site, accc_host_function *function);
/* Whether any host function has been registered or packed. */
bool host_calls_are_used(void);

/* Waits only while the ring is full. A bad number or size is an error at `site`. */
void host_calls_post(const struct accc_site *site, int number, const void *payload, size_t bytes);
/* Waits for all the calls that have been posted so far. It returns at once if the caller is itself a posted
 * function. */
void host_calls_await(void);

#endif

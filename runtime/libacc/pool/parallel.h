/* Runs the runtime's own bulk work, such as large copies, on the thread pool. */
#ifndef LIBACC_POOL_PARALLEL_H
#define LIBACC_POOL_PARALLEL_H

#include <stddef.h>

/* Calls `body` once for each index below `count`, and returns when all the calls have returned. It uses up to `count`
 * threads, including the caller. Any thread may call it. If the pool is busy the caller makes all the calls itself, so
 * one call must never wait for another. */
void parallel_for(size_t count, void (*body)(void *context, size_t index), void *context);

/* The most threads that parallel_for uses. */
size_t parallel_width(void);

/* memcpy, on several threads when that is faster. */
void parallel_copy(void *to, const void *from, size_t bytes);

/* The same on the pool of a sub-device, or on the process's pool if `pool` is null. If `from` is null, the copy writes
 * zeros. */
struct pool;
void parallel_for_on(struct pool *pool, size_t count, void (*body)(void *context, size_t index), void *context);
void parallel_copy_on(struct pool *pool, void *to, const void *from, size_t bytes);

#endif

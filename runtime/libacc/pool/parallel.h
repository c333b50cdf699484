/* The pool's threads, for the runtime's own bulk work. */
#ifndef LIBACC_POOL_PARALLEL_H
#define LIBACC_POOL_PARALLEL_H

#include <stddef.h>

/* Calls `body` once for each index below `count`, on up to that many threads, the caller among them, and returns when
 * all have. Any thread may call it. When the pool is busy the caller does all the work, so no index may wait for
 * another. */
void parallel_for(size_t count, void (*body)(void *context, size_t index), void *context);

/* The most threads that parallel_for uses. */
size_t parallel_width(void);

/* memcpy, on several threads when that is faster. */
void parallel_copy(void *to, const void *from, size_t bytes);

/* The same on a part's pool, or if that is null on the process's. Without `from` the copy is of zeros. */
struct pool;
void parallel_for_on(struct pool *pool, size_t count, void (*body)(void *context, size_t index), void *context);
void parallel_copy_on(struct pool *pool, void *to, const void *from, size_t bytes);

#endif

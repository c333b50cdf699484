/* The thread pool: long-lived worker threads, usually pinned to cores, that run one job at a time. The thread that
 * submits a job, called the caller, takes part as thread 0.
 *
 * A job is divided into shares, and share i runs on thread i, so that the same data stays in the same core's cache from
 * one job to the next. The caller announces a job with a single store, and each worker reports that it has finished in
 * a cache line of its own. Idle workers spin briefly and then sleep. If other programs keep workers off their cores,
 * the caller runs the shares that those workers have not begun. Every share runs in the caller's floating-point
 * environment. */
#ifndef LIBACC_POOL_POOL_H
#define LIBACC_POOL_POOL_H

#include <stdbool.h>
#include <stddef.h>

struct pool;
struct placement;

/* A job's description is small enough to fit in the cache line that announces the job, so workers get both in one cache
 * miss. */
enum { POOL_JOB_BYTES = 48 };
typedef void pool_body(const void *job, unsigned share);

/* The pool takes ownership of the placement's memory. Its threads start with the first job. */
struct pool *pool_create(struct placement *placement);
void pool_destroy(struct pool *pool);

/* The main pool, which uses all the process's cores. The first call creates it. */
struct pool *pool_of_process(void);
/* The same, but null if the pool has not been created yet. */
const struct pool *pool_of_process_if_any(void);

/* Called by a thread that is about to wait for another thread's job on the main pool. If the calling thread is on the
 * core of a worker that is awake, this moves it to the core that is kept free. */
void pool_make_way(void);

/* For a sub-device's pool: moves the calling thread to the processor that the pool keeps free for its caller, unless
 * the thread is already on one of the pool's processors. */
void pool_enter(const struct pool *pool);

unsigned pool_width(const struct pool *pool);
const struct placement *pool_placement(const struct pool *pool);

/* A thread must acquire the pool before it runs jobs. pool_try_acquire never waits. pool_acquire_soon waits briefly,
 * and only if the current job occupies every core. Neither waits indefinitely, so jobs that depend on each other cannot
 * deadlock. */
bool pool_try_acquire(struct pool *pool);
bool pool_acquire_soon(struct pool *pool);
void pool_release(struct pool *pool);

/* Calls `body` once for each share, and returns when all the calls have returned. `shares` is at most the pool's width.
 * `job` points to POOL_JOB_BYTES bytes, and workers are given a copy of them. */
void pool_run(struct pool *pool, unsigned shares, pool_body *body, const void *job);

/* Start the threads before the first job needs them, or end them until the next job. Both do nothing while the pool is
 * acquired. */
void pool_start_threads(struct pool *pool);
void pool_stop_threads(struct pool *pool);
/* Called in the child after fork. The child has none of the workers, and starts new ones with its first job. */
void pool_forget_threads(struct pool *pool);

/* Returns a sub-device's pool, or the main pool if `part` is null. */
static inline struct pool *pool_or_process(struct pool *part)
{
    return part ? part : pool_of_process();
}

#endif

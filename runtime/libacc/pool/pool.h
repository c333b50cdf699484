/* Persistent pinned threads that run one job at a time, with the job's caller as thread 0.
 *
 * A job has shares, and share i runs on thread i, so that data stays in one core's cache from job to job. One store
 * publishes a job, and each worker answers in a cache line of its own. Idle workers spin briefly and then sleep. When
 * other programs keep workers off their cores, the caller runs the shares that they have not begun. Every share
 * runs in the caller's floating-point environment. */
#ifndef LIBACC_POOL_POOL_H
#define LIBACC_POOL_POOL_H

#include <stdbool.h>
#include <stddef.h>

struct pool;
struct placement;

/* A job's description travels in the cache line that announces it. */
enum { POOL_JOB_BYTES = 48 };
typedef void pool_body(const void *job, unsigned share);

/* Takes over the placement. Threads start with the first job. */
struct pool *pool_create(struct placement *placement);
void pool_destroy(struct pool *pool);

/* The pool of all the process's cores. */
struct pool *pool_of_process(void);
/* Null if nothing has needed it yet. */
const struct pool *pool_of_process_if_any(void);

/* For a thread about to wait for another's job on that pool: gets it off the core of a worker that is awake. */
void pool_make_way(void);

/* For a part's pool: moves the calling thread to the part's free processor, unless it is on one of the part's. */
void pool_enter(const struct pool *pool);

unsigned pool_width(const struct pool *pool);
const struct placement *pool_placement(const struct pool *pool);

/* Only the thread that has acquired the pool may run jobs. Neither function waits for long, so that jobs which depend
 * on each other cannot deadlock: the second waits a moment, and only for a job that occupies every core. */
bool pool_try_acquire(struct pool *pool);
bool pool_acquire_soon(struct pool *pool);
void pool_release(struct pool *pool);

/* Calls `body` for each share, of which there are at most the pool's width, and returns when all have returned. It
 * is given a copy of the job's POOL_JOB_BYTES. */
void pool_run(struct pool *pool, unsigned shares, pool_body *body, const void *job);

/* Starts the threads ahead of the first job, or ends them until the next. Both do nothing to a pool in use. */
void pool_start_threads(struct pool *pool);
void pool_stop_threads(struct pool *pool);
/* In a child process, which has none of the threads, and starts its own with its first job. */
void pool_forget_threads(struct pool *pool);

/* A part's own pool, or if that is null the process's. */
static inline struct pool *pool_or_process(struct pool *part)
{
    return part ? part : pool_of_process();
}

#endif

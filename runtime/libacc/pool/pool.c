/* The pool's worker threads, and how a caller hands them a job.
 *
 * The caller announces a job by storing a new ticket. A ticket has the job's serial number in its high bits and the
 * number of shares in its low bits, so each ticket is larger than the last. To run a worker's share, a thread first
 * raises that worker's `claimed` to the ticket, and afterwards raises its `done`. Usually the worker does this itself,
 * but the caller may claim the share of a worker that is late. Workers read the job only while they hold a claim, and
 * the caller replaces it only when every share is done. */
#include "runtime/libacc/pool/pool.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/floating.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/thread.h"
#include "runtime/libacc/pool/placement.h"

#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    APART = 2 * CACHE_LINE, /* avoids false sharing, as processors fetch cache lines in pairs */
    SHARE_BITS = 16,
    SHARE_MASK = (1 << SHARE_BITS) - 1,
    STOP = SHARE_MASK, /* a ticket with this many shares tells the workers to exit */
    STRIKES_BEFORE_STEALING = 4,
    LONGEST_ACQUIRE = 10 * MILLISECOND,
    MOVE_INTERVAL = 5 * MILLISECOND
};

/* How long an idle worker stays awake: long enough to outlast the serial code between a program's regions. */
static const struct patience idle_patience = {50 * MICROSECOND, 5 * MILLISECOND};
static const struct patience crowded_patience = {0, 100 * MICROSECOND};
/* The caller waits for the workers in three stages. After the first it looks for workers that have not begun, after the
 * second it counts those as late, and after the third it sleeps. */
static const struct patience prompt_patience = {20 * MICROSECOND, 0};
static const struct patience late_patience = {500 * MICROSECOND, 0};
static const struct patience finish_patience = {200 * MICROSECOND, 5 * MILLISECOND};

struct worker {
    alignas(APART) _Atomic uint64_t done; /* in the cache line that the caller polls */
    atomic_bool is_asleep;
    alignas(APART) _Atomic uint64_t claimed; /* in a line that normally stays in the worker's cache */
    uint64_t seen;
    uint64_t floating_serial; /* identifies the floating-point state that its thread has adopted; or 0 */
    unsigned share;
    struct pool *pool;
    pthread_t thread;
};

struct pool {
    alignas(APART) _Atomic uint64_t ticket;
    pool_body *body;
    unsigned char job[POOL_JOB_BYTES];

    /* Rarely written. */
    alignas(APART) struct placement placement;
    struct worker *workers; /* indexed by share; the first is unused */
    atomic_uint alarm;      /* the futex of sleeping workers */
    struct event finished, released;
    struct floating_state floating; /* the caller's */
    uint64_t floating_serial;       /* the serial number of the first job with that state */
    atomic_int raised;              /* exception flags for the caller */

    /* Written by the thread that has acquired the pool. */
    alignas(APART) atomic_bool is_owned;
    atomic_uint busy_threads;
    unsigned thread_count; /* including the caller; 0 before the workers start */
    uint64_t serial;
    unsigned strikes;
    int64_t stealing_until;
};

/* ---- Workers ---- */

static unsigned alarm_mask(unsigned share)
{
    return 1U << (share < 31 ? share : 31);
}

/* Whether there is a new job with a share for this worker. Jobs with too few shares are ignored, so they do not keep
 * the worker awake. */
static bool has_job(void *context)
{
    struct worker *worker = context;
    /* This load acquires the job. It is sequentially consistent so that it cannot pass the store to is_asleep. */
    uint64_t ticket = atomic_load(&worker->pool->ticket);
    if (ticket == worker->seen || (ticket & SHARE_MASK) <= worker->share)
        return false;
    worker->seen = ticket;
    return true;
}

static void await_job(struct worker *worker)
{
    struct pool *pool = worker->pool;
    if (spin_until(has_job, worker, pool->placement.is_crowded ? crowded_patience : idle_patience))
        return;
    for (;;) {
        unsigned alarm = atomic_load(&pool->alarm);
        /* Sequentially consistent: either `insist` sees this store and wakes the worker, or has_job sees the new
         * ticket. */
        atomic_store(&worker->is_asleep, true);
        if (has_job(worker))
            break;
        futex_sleep(&pool->alarm, alarm, alarm_mask(worker->share), 0);
    }
    /* Relaxed: a stale value costs only a needless wake. */
    atomic_store_explicit(&worker->is_asleep, false, memory_order_relaxed);
}

static void run_on_worker(struct worker *worker)
{
    struct pool *pool = worker->pool;
    if (worker->floating_serial != pool->floating_serial)
        floating_adopt(&pool->floating);
    worker->floating_serial = pool->floating_serial;
    pool->body(pool->job, worker->share);
    floating_report(&pool->raised, pool->floating.raised);
}

static void run_if_unclaimed(struct worker *worker, uint64_t ticket, bool is_stolen)
{
    struct pool *pool = worker->pool;
    /* Relaxed: the claim only picks who runs the share, and the ticket has already ordered the job. */
    uint64_t claimed = atomic_load_explicit(&worker->claimed, memory_order_relaxed);
    if (claimed >= ticket || !atomic_compare_exchange_strong_explicit(&worker->claimed, &claimed, ticket,
                                                                      memory_order_relaxed, memory_order_relaxed))
        return;
    if (is_stolen)
        pool->body(pool->job, worker->share);
    else
        run_on_worker(worker);
    /* This store releases the share's writes. It is sequentially consistent, as event.h requires. */
    atomic_store(&worker->done, ticket);
    event_notify(&pool->finished);
}

static void *worker_main(void *context)
{
    struct worker *worker = context;
    if (worker->pool->placement.processors)
        thread_pin(worker->pool->placement.processors[worker->share]);
    for (;;) {
        await_job(worker);
        if ((worker->seen & SHARE_MASK) == STOP)
            return NULL;
        run_if_unclaimed(worker, worker->seen, false);
    }
}

/* ---- The caller ---- */

/* The worker whose core the calling thread is on, or 0. */
static unsigned displaced_worker(const struct pool *pool)
{
    int processor = sched_getcpu();
    bool is_known = processor >= 0 && (unsigned)processor < pool->placement.processor_limit;
    return is_known ? pool->placement.tenants[processor] : 0;
}

/* Moves the calling thread to the core that is kept free for it. Moves are limited to one in MOVE_INTERVAL, since the
 * scheduler may have a good reason to keep the thread elsewhere. */
static void move_to_free_core(const struct pool *pool)
{
    static _Thread_local int64_t next_move;
    if (clock_now() < next_move)
        return;
    thread_move(pool->placement.processors[0]);
    next_move = clock_now() + MOVE_INTERVAL;
}

/* Moves the caller off the core of a worker that this job needs. The scheduler may have put it there while the worker
 * slept. The caller cannot be pinned, because the threads and processes that it starts later would inherit the
 * pinning. */
static void leave_workers_core(const struct pool *pool, unsigned shares)
{
    unsigned worker = displaced_worker(pool);
    if (worker > 0 && worker < shares)
        move_to_free_core(pool);
}

static bool is_inside(const struct pool *pool)
{
    return sched_getcpu() == pool->placement.processors[0] || displaced_worker(pool) > 0;
}

/* The move fails if the thread's affinity mask excludes the processor. It is then not tried again for a while. */
void pool_enter(const struct pool *pool)
{
    static _Thread_local int64_t next_try;
    if (!pool->placement.processors || is_inside(pool) || clock_now() < next_try)
        return;
    thread_move(pool->placement.processors[0]);
    if (!is_inside(pool))
        next_try = clock_now() + MOVE_INTERVAL;
}

static void wake_sleepers(struct pool *pool, unsigned shares)
{
    unsigned sleepers = 0;
    for (unsigned i = 1; i < shares && i < pool->thread_count; i++)
        if (atomic_load(&pool->workers[i].is_asleep) && atomic_exchange(&pool->workers[i].is_asleep, false))
            sleepers |= alarm_mask(i);
    if (sleepers) {
        leave_workers_core(pool, shares);
        futex_wake(&pool->alarm, sleepers);
    }
}

static uint64_t publish(struct pool *pool, unsigned shares)
{
    uint64_t ticket = ++pool->serial << SHARE_BITS | shares;
    /* This store releases the job. A sequentially consistent store would stall the caller until every spinning worker
     * had given up the cache line. The price is that a worker that is just falling asleep may be missed. If the job
     * does not finish promptly, `insist` wakes that worker. */
    atomic_store_explicit(&pool->ticket, ticket, memory_order_release);
    wake_sleepers(pool, shares);
    return ticket;
}

static void insist(struct pool *pool, uint64_t ticket)
{
    /* Stores the ticket again, sequentially consistently this time, so that no sleeping worker is missed. */
    atomic_store(&pool->ticket, ticket);
    wake_sleepers(pool, ticket & SHARE_MASK);
}

struct progress {
    struct pool *pool;
    uint64_t ticket;
    unsigned shares;
};

static bool is_finished(void *context)
{
    const struct progress *progress = context;
    /* No early exit, so that the cache misses overlap. The loads acquire the shares' writes. */
    uint64_t differences = 0;
    for (unsigned i = 1; i < progress->shares; i++)
        differences |= atomic_load(&progress->pool->workers[i].done) ^ progress->ticket;
    return differences == 0;
}

static bool has_late_worker(const struct progress *progress)
{
    /* Relaxed: only a hint. */
    for (unsigned i = 1; i < progress->shares; i++)
        if (atomic_load_explicit(&progress->pool->workers[i].claimed, memory_order_relaxed) < progress->ticket)
            return true;
    return false;
}

/* Whether the caller should run the shares of late workers. A share that runs on another core loses its cached data and
 * may be far from its NUMA memory. So stealing starts only after workers have been late several times, and stops a
 * second after they were last late. */
static bool should_steal(struct progress *progress)
{
    struct pool *pool = progress->pool;
    if (clock_now() >= pool->stealing_until) {
        if (spin_until(is_finished, progress, late_patience) || !has_late_worker(progress) ||
            ++pool->strikes < STRIKES_BEFORE_STEALING)
            return false;
        pool->strikes = 0;
    }
    pool->stealing_until = clock_now() + SECOND;
    return true;
}

static void await_shares(struct progress *progress)
{
    struct pool *pool = progress->pool;
    bool is_crowded = pool->placement.is_crowded;
    if (spin_until(is_finished, progress, is_crowded ? crowded_patience : prompt_patience))
        return;
    insist(pool, progress->ticket);
    if (!is_crowded) {
        leave_workers_core(pool, progress->shares);
        if (has_late_worker(progress) && should_steal(progress))
            for (unsigned i = 1; i < progress->shares; i++)
                run_if_unclaimed(&pool->workers[i], progress->ticket, true);
        if (spin_until(is_finished, progress, finish_patience))
            return;
    }
    event_sleep(&pool->finished, is_finished, progress, 0);
}

static void start_threads(struct pool *pool)
{
    for (pool->thread_count = 1; pool->thread_count < pool->placement.width; pool->thread_count++) {
        struct worker *worker = &pool->workers[pool->thread_count];
        worker->seen = atomic_load(&pool->ticket);
        worker->floating_serial = 0;
        atomic_store(&worker->is_asleep, false);
        int error = thread_start(&worker->thread, "acc-worker", worker_main, worker);
        if (error) {
            error_warn("only %u of %u threads could start: %s", pool->thread_count, pool->placement.width,
                       strerror(error));
            break;
        }
    }
    leave_workers_core(pool, pool->thread_count);
}

/* Passes the caller's floating-point state to the workers. It is written only when it has changed, which is rare, so
 * the workers keep its line in their caches. */
static void share_floating_state(struct pool *pool)
{
    struct floating_state state = floating_capture();
    if (!memcmp(&state, &pool->floating, sizeof state))
        return;
    pool->floating = state;
    pool->floating_serial = pool->serial + 1;
}

void pool_run(struct pool *pool, unsigned shares, pool_body *body, const void *job)
{
    if (pool->thread_count == 0)
        start_threads(pool);
    struct progress progress = {.pool = pool, .shares = shares < pool->thread_count ? shares : pool->thread_count};
    /* Relaxed: only a hint. */
    atomic_store_explicit(&pool->busy_threads, shares, memory_order_relaxed);
    share_floating_state(pool);
    pool->body = body;
    memcpy(pool->job, job, POOL_JOB_BYTES);
    progress.ticket = publish(pool, progress.shares);

    body(job, 0);
    for (unsigned share = progress.shares; share < shares; share++)
        body(job, share);
    await_shares(&progress);
    floating_collect(&pool->raised);
}

/* ---- Ownership ---- */

bool pool_try_acquire(struct pool *pool)
{
    /* This acquires what the last owner wrote. It is sequentially consistent, as event.h requires. */
    return !atomic_load(&pool->is_owned) && !atomic_exchange(&pool->is_owned, true);
}

static bool has_acquired(void *pool)
{
    return pool_try_acquire(pool);
}

bool pool_acquire_soon(struct pool *pool)
{
    if (pool_try_acquire(pool))
        return true;
    /* Relaxed: only a hint. */
    if (atomic_load_explicit(&pool->busy_threads, memory_order_relaxed) < pool->placement.width)
        return false;
    return event_sleep(&pool->released, has_acquired, pool, clock_now() + LONGEST_ACQUIRE);
}

void pool_release(struct pool *pool)
{
    atomic_store(&pool->is_owned, false);
    event_notify(&pool->released);
}

/* ---- Lifetime ---- */

struct pool *pool_create(struct placement *placement)
{
    struct pool *pool = memory_allocate_aligned(sizeof *pool, APART);
    pool->placement = *placement;
    pool->workers = memory_allocate_aligned(placement->width * sizeof *pool->workers, APART);
    for (unsigned i = 0; i < placement->width; i++) {
        pool->workers[i].pool = pool;
        pool->workers[i].share = i;
        atomic_init(&pool->workers[i].is_asleep, true);
    }
    return pool;
}

void pool_destroy(struct pool *pool)
{
    pool_stop_threads(pool);
    placement_free(&pool->placement);
    free(pool->workers);
    free(pool);
}

unsigned pool_width(const struct pool *pool)
{
    return pool->placement.width;
}

const struct placement *pool_placement(const struct pool *pool)
{
    return &pool->placement;
}

void pool_start_threads(struct pool *pool)
{
    if (!pool_try_acquire(pool))
        return;
    if (pool->thread_count == 0)
        start_threads(pool);
    pool_release(pool);
}

void pool_stop_threads(struct pool *pool)
{
    if (!pool_try_acquire(pool))
        return;
    insist(pool, publish(pool, STOP));
    for (unsigned i = 1; i < pool->thread_count; i++) {
        pthread_join(pool->workers[i].thread, NULL);
        atomic_store(&pool->workers[i].is_asleep, true);
    }
    pool->thread_count = 0;
    pool_release(pool);
}

void pool_forget_threads(struct pool *pool)
{
    pool->thread_count = 0;
    atomic_store(&pool->is_owned, false);
    atomic_store(&pool->finished.sleepers, 0);
    atomic_store(&pool->released.sleepers, 0);
}

/* ---- The process's pool ---- */

static struct pool *_Atomic process_pool;

static void forget_threads(void)
{
    pool_forget_threads(atomic_load(&process_pool));
}

static void create_process_pool(void)
{
    struct placement placement = placement_of_process();
    atomic_store(&process_pool, pool_create(&placement));
    pthread_atfork(NULL, NULL, forget_threads);
}

void pool_make_way(void)
{
    const struct pool *pool = atomic_load(&process_pool);
    unsigned worker = pool ? displaced_worker(pool) : 0;
    if (worker > 0 && !atomic_load(&pool->workers[worker].is_asleep))
        move_to_free_core(pool);
}

const struct pool *pool_of_process_if_any(void)
{
    /* Acquires the pool's contents. */
    return atomic_load_explicit(&process_pool, memory_order_acquire);
}

struct pool *pool_of_process(void)
{
    /* Acquires the pool's contents. */
    struct pool *pool = atomic_load_explicit(&process_pool, memory_order_acquire);
    if (pool)
        return pool;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_process_pool);
    return atomic_load(&process_pool);
}

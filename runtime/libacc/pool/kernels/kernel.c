/* Spreads a kernel's gangs over threads. Each thread gets a block of consecutive gangs. If iterations differ in cost, a
 * thread that finishes its block takes gangs from the others' blocks. Each gang has its own partial results, so a
 * reduction does not depend on which thread runs which gang. */
#include "runtime/libacc/pool/kernels/kernel.h"

#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/kernels/gangs.h"
#include "runtime/libacc/pool/kernels/workspace.h"
#include "runtime/libacc/pool/pool.h"

#include <assert.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Null unless the program has an OpenMP runtime. */
extern int omp_get_num_threads(void) __attribute__((weak));

_Thread_local struct cpu_activity cpu_activity;
const struct accc_gang cpu_only_gang = {.count = 1, .size = {1, 1, 1}};

/* The next gang of a thread's block that nobody has begun. */
struct cursor {
    alignas(CACHE_LINE) atomic_ulong next;
};

/* The parts of a job that few kernels need. They are kept out of struct job, so that workers usually avoid the cache
 * miss of reading them. */
struct details {
    unsigned size[3]; /* gangs in each dimension; zeros if there is only one dimension */
    unsigned first;   /* the gangs before this one have already run */
    size_t scratch_bytes;
    struct cursor *cursors; /* null unless balanced */
    const struct device_launch *separate;
    struct cpu_requests requests;
    struct pool *part_pool; /* null for the process's */
    bool is_on_caller, is_on_host;
};

static_assert(sizeof(struct details) <= 80, "GCC clears more with a string instruction, which is slow to start");

struct job {
    void (*run)(const void *arguments, const struct accc_gang *gang);
    const void *arguments;
    struct details *details;
    char *partials;
    size_t partial_stride;
    unsigned count;
    unsigned short shares;
    unsigned char argument_lines;
    bool is_plain; /* workers need not read `details` */
};
static_assert(sizeof(struct job) == POOL_JOB_BYTES, "a job fills the pool's cache line");

static const struct details *details_of(const struct job *job)
{
    static const struct details none;
    return job->is_plain ? &none : job->details;
}

static unsigned long block_start(const struct job *job, unsigned share)
{
    unsigned long first = details_of(job)->first;
    return first + (job->count - first) * share / job->shares;
}

static void run_gang(const struct job *job, struct accc_gang *gang, unsigned long index)
{
    gang->index = gang->id[0] = index;
    if (gang->size[0] != gang->count) {
        gang->id[0] = index % gang->size[0];
        gang->id[1] = index / gang->size[0] % gang->size[1];
        gang->id[2] = index / gang->size[0] / gang->size[1];
    }
    if (job->partials)
        gang->partial = job->partials + index * job->partial_stride;
    job->run(job->arguments, gang);
}

static void run_balanced(const struct job *job, struct accc_gang *gang, unsigned share)
{
    for (unsigned i = 0; i < job->shares; i++) {
        unsigned owner = (share + i) % job->shares;
        /* The other threads' cursors are in those threads' caches. Prefetch them all, so that the misses overlap. */
        for (unsigned other = 0; i == 1 && other < job->shares; other++)
            __builtin_prefetch(&job->details->cursors[other]);
        atomic_ulong *next = &job->details->cursors[owner].next;
        unsigned long end = block_start(job, owner + 1);
        /* Relaxed: the cursor only hands out numbers, and the pool orders the data. */
        while (atomic_load_explicit(next, memory_order_relaxed) < end) {
            unsigned long index = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
            if (index < end)
                run_gang(job, gang, index);
        }
    }
}

/* Runs the gangs from `begin` up to `end`. If the job is balanced, the cursors choose the gangs instead. */
static void run_gangs(const struct job *job, unsigned share, unsigned long begin, unsigned long end)
{
    const struct details *details = details_of(job);
    struct accc_gang gang = {.count = job->count, .size = {job->count, 1, 1}};
    for (int d = 0; d < 3 && details->size[0]; d++)
        gang.size[d] = details->size[d];
    struct workspace scratch = {0};
    if (details->scratch_bytes)
        scratch = workspace_take(WORKSPACE_SCRATCH, 1, details->scratch_bytes, details->requests.site);
    gang.scratch = scratch.memory;

    struct cpu_activity outer = cpu_activity;
    cpu_activity = (struct cpu_activity){&gang, details->separate, !details->is_on_host, &job->details->requests};
    if (details->cursors)
        run_balanced(job, &gang, share);
    else
        for (unsigned long index = begin; index < end; index++)
            run_gang(job, &gang, index);
    cpu_activity = outer;
    if (scratch.memory)
        workspace_give_back(WORKSPACE_SCRATCH, scratch);
}

static void run_share(const void *bytes, unsigned share)
{
    struct job job;
    memcpy(&job, bytes, sizeof job);
    /* The arguments are in the caller's cache. Prefetch them all now, so that the misses overlap. */
    for (size_t line = 0; line < job.argument_lines; line++)
        __builtin_prefetch((const char *)job.arguments + line * CACHE_LINE);
    int64_t began = hooks.traces_gangs ? clock_now() : 0;
    run_gangs(&job, share, block_start(&job, share), block_start(&job, share + 1));
    if (began)
        hooks.profile->gangs((const void *)job.run, began);
}

/* Acquires the pool. While another thread has it, this thread runs gangs itself and tries again after each. Returns
 * false if it ran all the gangs without getting the pool. */
static bool acquire_or_finish(struct pool *pool, const struct job *job, struct details *details)
{
    for (bool has_pool = pool_acquire_soon(pool); !has_pool; has_pool = pool_try_acquire(pool)) {
        run_gangs(job, 0, details->first, details->first + 1);
        if (++details->first == job->count)
            return false;
    }
    return true;
}

/* Handing out gangs one by one costs about a microsecond, which is more than balancing can save in a brief launch. So
 * each thread remembers some kernels whose last launch was brief, and does not balance them. This changes only which
 * thread runs which gang, never the result. */
enum { BRIEF_KERNELS = 16, BRIEF_LAUNCH = 16 * MICROSECOND };
static _Thread_local unsigned brief_kernels[BRIEF_KERNELS];

static void run_in_parallel(struct job *job, struct details *details, const struct gangs *gangs)
{
    struct pool *pool = details->part_pool ? details->part_pool : pool_of_process();
    if (!acquire_or_finish(pool, job, details))
        return;
    unsigned long left = job->count - details->first;
    job->shares = (unsigned short)(left < gangs->threads ? left : gangs->threads);

    struct workspace cursors = {0};
    unsigned name = (unsigned)(uintptr_t)job->run, *brief = &brief_kernels[name / 16 % BRIEF_KERNELS];
    int64_t began = gangs->is_balanced ? clock_now() : 0;
    if (gangs->is_balanced && *brief != name) {
        cursors = workspace_take(WORKSPACE_CURSORS, job->shares, sizeof(struct cursor), details->requests.site);
        details->cursors = (struct cursor *)cursors.memory;
        /* Relaxed: the pool publishes them with the job. */
        for (unsigned share = 0; share < job->shares; share++)
            atomic_store_explicit(&details->cursors[share].next, block_start(job, share), memory_order_relaxed);
    }
    job->is_plain =
        !details->size[0] && !details->first && !details->scratch_bytes && !details->cursors && !details->separate;
    pool_run(pool, job->shares, run_share, job);
    pool_release(pool);
    if (began)
        *brief = clock_now() - began < BRIEF_LAUNCH ? name : 0;
    workspace_give_back(WORKSPACE_CURSORS, cursors);
}

/* Calls the kernel's `finish`, which combines the partial results. cpu_activity is set because `finish` may call
 * routines, and those must find the device's globals. */
static void run_finish(const struct accc_kernel *kernel, const struct job *job, unsigned threads)
{
    /* Each partial result is in another core's cache. Prefetch them, or `finish` would wait for one miss after
     * another. */
    for (unsigned i = 1; i < threads && job->partials; i++)
        __builtin_prefetch(job->partials + i * job->partial_stride);
    struct details *details = job->details;
    struct cpu_activity outer = cpu_activity;
    cpu_activity = (struct cpu_activity){&cpu_only_gang, details->separate, !details->is_on_host, &details->requests};
    kernel->finish(job->arguments, job->partials, job->count, job->partial_stride);
    cpu_activity = outer;
}

static unsigned char lines_of(const struct accc_kernel *kernel, const void *arguments)
{
    enum { MOST_MISSES = 16 };
    size_t lines = ((uintptr_t)arguments % CACHE_LINE + kernel->argument_bytes + CACHE_LINE - 1) / CACHE_LINE;
    return (unsigned char)(lines < MOST_MISSES ? lines : MOST_MISSES);
}

static void run_own_gangs(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape,
                          unsigned width, struct details *details)
{
    struct gangs gangs = gangs_choose(kernel, shape, width);
    for (int d = 0; d < 3 && gangs.size[0] != gangs.count; d++)
        details->size[d] = (unsigned)gangs.size[d];
    details->scratch_bytes = shape->gang_bytes;
    details->requests.site = kernel->site;

    size_t stride = memory_round_up(shape->partial_bytes, CACHE_LINE);
    struct workspace partials = workspace_take(WORKSPACE_PARTIALS, gangs.count, stride, kernel->site);
    struct job job = {
        kernel->run, arguments, details, partials.memory, stride, (unsigned)gangs.count, 1, lines_of(kernel, arguments),
        false};
    if (gangs.threads == 1)
        run_gangs(&job, 0, 0, gangs.count);
    else
        run_in_parallel(&job, details, &gangs);

    if (kernel->finish && shape->partial_bytes)
        run_finish(kernel, &job, gangs.threads);
    workspace_give_back(WORKSPACE_PARTIALS, partials);
}

/* Inside an OpenMP team, the team's other threads keep a core each. */
static unsigned available_threads(void)
{
    unsigned width = pool_width(pool_of_process());
    unsigned others = omp_get_num_threads ? (unsigned)omp_get_num_threads() - 1 : 0;
    return others < width ? width - others : 1;
}

static void run_spawned(struct details *parent)
{
    struct pool *pool = parent->part_pool;
    unsigned width = parent->is_on_caller ? 1 : pool ? pool_width(pool) : available_threads();
    for (struct cpu_batch *batch; (batch = hooks.packets->take_spawned(&parent->requests));) {
        struct details details = {.separate = parent->separate, .part_pool = pool, .is_on_host = parent->is_on_host};
        run_own_gangs(&batch->kernel, batch, &batch->shape, width, &details);
        hooks.packets->free_spawned(batch);
        atomic_store(&parent->requests.spawned, atomic_load(&details.requests.spawned));
        if (atomic_load(&details.requests.has_posted))
            atomic_store(&parent->requests.has_posted, true);
    }
}

static inline void serve_requests(struct details *details)
{
    if (atomic_load(&details->requests.spawned))
        run_spawned(details);
    if (atomic_load(&details->requests.has_posted))
        hooks.packets->await_posts();
}

static void run_kernel(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape,
                       unsigned width, struct details *details)
{
    run_own_gangs(kernel, arguments, shape, width, details);
    serve_requests(details);
}

/* For a kernel that runs on one thread: whether it also has just one gang, and needs neither partial results nor
 * scratch memory. */
static bool is_one_call(const struct accc_shape *shape)
{
    return shape->gangs[0] <= 1 && shape->gangs[1] <= 1 && shape->gangs[2] <= 1 && !shape->partial_bytes &&
           !shape->gang_bytes;
}

/* The fast path for a tiny region, which would otherwise spend longer choosing gangs and describing a job than running
 * its loop. */
static void run_one_call(const struct accc_kernel *kernel, const void *arguments, struct details *details)
{
    details->requests.site = kernel->site;
    struct cpu_activity outer = cpu_activity;
    cpu_activity = (struct cpu_activity){&cpu_only_gang, details->separate, true, &details->requests};
    kernel->run(arguments, &cpu_only_gang);
    cpu_activity = outer;
    serve_requests(details);
}

/* A loop that is normally too short for the pool is still faster there if the previous loop has left its data spread
 * over the threads' caches. So after a launch that used several threads, the next few short launches "follow" it: if
 * they have about as many iterations, they get the same threads. */
enum { MOST_FOLLOWERS = 3, FEWEST_FOLLOWED_TRIPS = 768 };
static _Thread_local struct {
    long trips, work;
    int followers;
} last_shared;

/* A kernel with a reduction never follows, since its rounding would then depend on the launches before it. */
static bool follows_last_shared(const struct accc_kernel *kernel, const struct accc_shape *shape)
{
    if (!last_shared.followers)
        return false;
    last_shared.followers--;
    return !shape->partial_bytes && (kernel->cpu_flags & ACCC_KERNEL_ANY_GANGS) && !shape->gangs[0] &&
           shape->trips[0] >= 0 && labs(shape->trips[0] - last_shared.trips) <= last_shared.trips / 8;
}

static void run_on_whole(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape,
                         const struct device_launch *separate)
{
    struct details details = {.separate = separate};
    if (!gangs_need_one_thread(shape)) {
        last_shared.trips = shape->trips[0];
        last_shared.work = shape->work;
        last_shared.followers = shape->trips[0] >= FEWEST_FOLLOWED_TRIPS ? MOST_FOLLOWERS : 0;
        run_kernel(kernel, arguments, shape, available_threads(), &details);
    } else if (follows_last_shared(kernel, shape)) {
        struct accc_shape longer = *shape;
        longer.work = last_shared.work;
        run_kernel(kernel, arguments, &longer, available_threads(), &details);
    } else if (is_one_call(shape)) {
        run_one_call(kernel, arguments, &details);
    } else {
        run_kernel(kernel, arguments, shape, 1, &details);
    }
}

/* A sub-device uses all its threads even inside an OpenMP team, since each thread of the team usually has a sub-device
 * of its own. */
__attribute__((noinline)) static void run_on_part(struct pool *pool, const struct accc_kernel *kernel,
                                                  const void *arguments, const struct accc_shape *shape,
                                                  const struct device_launch *separate)
{
    if (!gangs_are_brief(shape))
        pool_enter(pool);
    struct details details = {.separate = separate, .part_pool = pool};
    run_kernel(kernel, arguments, shape, pool_width(pool), &details);
}

void cpu_run_on_pool(struct pool *part, const struct accc_kernel *kernel, const void *arguments,
                     const struct accc_shape *shape, const struct device_launch *separate)
{
    if (part)
        run_on_part(part, kernel, arguments, shape, separate);
    else
        run_on_whole(kernel, arguments, shape, separate);
}

unsigned cpu_threads_of(const struct pool *part)
{
    return part ? pool_width(part) : available_threads();
}

void cpu_run_on_caller(const struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape)
{
    struct details details = {
        .separate = cpu_activity.separate, .is_on_caller = true, .is_on_host = !cpu_activity.is_on_device};
    run_kernel(kernel, arguments, shape, 1, &details);
}

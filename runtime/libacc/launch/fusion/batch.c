/* Decides which launches are worth running together. tracks.c decides whether that is legal; this file only weighs the
 * speed. Work is measured in the compiler's estimate of operations. */
#include "runtime/libacc/launch/fusion/batch.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/launch/fusion/walk.h"
#include "runtime/libacc/pool/kernels/cache.h"
#include "runtime/libacc/pool/kernels/gangs.h"
#include "runtime/libacc/pool/kernels/kernel.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOM_FOR_ARGUMENTS = 32 << 10,
    /* If one thread's part of a launch has fewer operations than this, the overhead of a slice exceeds its work. */
    WORK_FOR_A_SLICE = 768,
    /* A launch with more operations than this is "long": neither the overhead of slices nor that of synchronising the
     * threads matters. */
    LONG_WORK = 1 << 21,
    /* A long launch with more operations per byte than this is not limited by memory, so fusion gains nothing. */
    HIGH_INTENSITY = 8,
    /* Operations that take as long as comparing one span with one track. */
    WORK_FOR_A_COMPARISON = 48,
    /* Each step of the walk covers about STEP_BYTES of new data. If the cache has room it covers at least STEP_ROWS
     * iterations, for kernels that process several rows at once. */
    STEP_BYTES = 24 << 10,
    STEP_ROWS = 8,
    /* Testing one table of pointers for overlap pays only if each thread has WORK_FOR_A_TABLE operations. After a batch
     * that had fewer, the next RESTING_LAUNCHES launches that use tables run alone. */
    WORK_FOR_A_TABLE = 3 << 19,
    RESTING_LAUNCHES = 1024
};

struct chained_launch {
    const struct accc_kernel *kernel;
    const void *arguments;
    const struct accc_shape *shape;
    long grain;
};

struct batch {
    struct pool *part;
    struct walk walk;
    struct accc_shape first_shape;
    double work, largest_work, whole_work; /* whole_work is that of the launches that are not sliced */
    long grain;
    long lowest_left, highest_left; /* the extremes of the sliced launches' skew.left */
    long iteration_bytes;           /* the most that one iteration of any long launch touches */
    size_t argument_bytes;
    int resting_launches;
    struct tracks tracks;
    struct reach reach; /* of the launch that is being considered */
    struct held_launch launches[MOST_LAUNCHES];
    alignas(CACHE_LINE) char arguments[ROOM_FOR_ARGUMENTS];
};

_Thread_local struct batch *batch_held;
static _Thread_local struct batch *own_batch;
static pthread_key_t thread_exit_key;

static void free_batch(void *batch)
{
    tables_forget(&((struct batch *)batch)->tracks.tables);
    free(batch);
    own_batch = NULL;
}

static const struct setting {
    const char *word;
    bool is_off, reports, ignores_cost;
} settings[] = {{"on"},
                {"off", .is_off = true},
                {"report", .reports = true},
                {"always", .ignores_cost = true},
                {"always,report", .reports = true, .ignores_cost = true}},
  *setting = settings;

static void set_up(void)
{
    char *word = environment_word("ACC_FUSION");
    while (word && strcmp(word, setting->word) != 0)
        if (++setting == settings + sizeof settings / sizeof *settings)
            error_fatal(NULL, ERROR_INVALID_ARGUMENT, "ACC_FUSION is '%s', but must be on, off, report or always",
                        word);
    free(word);
    pthread_key_create(&thread_exit_key, free_batch);
}

static struct batch *get_batch(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!own_batch) {
        pthread_once(&once, set_up);
        own_batch = memory_allocate_aligned(sizeof *own_batch, CACHE_LINE);
        pthread_setspecific(thread_exit_key, own_batch);
    }
    return own_batch;
}

/* ---- Sizes ---- */

/* The bytes of cache that one thread's working set may take. */
static double cache_budget(void)
{
    return (double)cache_core_bytes() * 3 / 4;
}

/* How many more positions would fit in the cache, besides those between the launch that is furthest ahead and the one
 * that is furthest behind. */
static double spare_positions(const struct batch *batch, long lowest_left, long highest_left)
{
    double each = batch->tracks.position_bytes + 1;
    return (cache_budget() - (double)batch->iteration_bytes) / each - (double)(highest_left - lowest_left);
}

static long choose_step(const struct batch *batch)
{
    const struct walk *walk = &batch->walk;
    double spare = spare_positions(batch, batch->lowest_left, batch->highest_left);
    long unit = STEP_ROWS;
    while (unit > 1 && (double)(unit - 1) > spare)
        unit /= 2;
    unit = most(unit, batch->grain);
    long by_bytes = (long)(STEP_BYTES / (batch->tracks.position_bytes + 1));
    long by_work = (long)(4.0 * WORK_FOR_A_SLICE * walk->count * (double)walk->positions / batch->work);
    return setting->ignores_cost ? 3 : most(most(by_bytes, by_work) / unit, 1) * unit;
}

/* Chooses the launches that use non-temporal stores. A kernel normally decides that from the size of its data, but a
 * slice is too short to tell. */
static void choose_streams(struct batch *batch)
{
    bool is_large = batch->walk.bytes > accc_cache_bytes();
    for (unsigned i = 0; is_large && i < batch->walk.count; i++)
        batch->launches[i].streams = !batch->tracks.writes_shared[i];
}

static void run_batch(struct batch *batch)
{
    struct walk *walk = &batch->walk;
    if (walk->count == 1) {
        cpu_run_on_pool(batch->part, batch->launches->kernel, batch->launches->arguments, &batch->first_shape, NULL);
    } else if (walk->count > 1) {
        walk->threads = gangs_threads_for(batch->work, walk->threads);
        walk->step = choose_step(batch);
        walk->bytes = (long)fmin(batch->tracks.position_bytes * (double)walk->positions, INT64_MAX / 2.0);
        choose_streams(batch);
        if (setting->reports)
            fprintf(stderr, "%s: fused %u launches: %u threads, %ld iterations in steps of %ld, gaps of up to %ld\n",
                    error_site_text(walk->launches->kernel->site).text, walk->count, walk->threads, walk->positions,
                    walk->step, walk->widest_gap);
        walk_run(batch->part, walk);
    }
    walk->count = 0;
    double needed = (double)tracks_clear(&batch->tracks) * WORK_FOR_A_TABLE * walk->threads;
    if (batch->work < needed && !setting->ignores_cost)
        batch->resting_launches = RESTING_LAUNCHES;
}

void batch_run_held(void)
{
    struct batch *batch = batch_held;
    batch_held = NULL;
    run_batch(batch);
}

void batch_finish_writes(const void *address, size_t bytes)
{
    if (batch_held && tracks_meet(&batch_held->tracks, (long)address, (long)address + (long)bytes, false))
        batch_run_held();
}

/* ---- Taking a launch ---- */

/* Without the compiler's estimate, each byte counts as an operation. */
static double work_of(const struct accc_shape *shape, const struct reach *reach)
{
    if (setting->ignores_cost)
        return LONG_WORK / 2.0;
    if (shape->trips[0] >= 0 && shape->work >= 0)
        return (double)shape->trips[0] * (double)shape->work;
    return (double)reach->iterations * (double)reach_iteration_bytes(reach);
}

static bool can_be_held(const struct chained_launch *launch)
{
    const struct accc_kernel *kernel = launch->kernel;
    const struct accc_shape *shape = launch->shape;
    return (kernel->cpu_flags & ACCC_KERNEL_ANY_GANGS) && shape->gangs[1] <= 1 && shape->gangs[2] <= 1 &&
           shape->partial_bytes <= (kernel->finish ? ACCC_LARGEST_FUSED_PARTIAL : 0) &&
           kernel->argument_bytes <= MOST_ARGUMENT_BYTES;
}

/* Whether the launch is worth cutting into slices. In a batch, threads divide only the outer loop, whereas a launch on
 * its own may divide inner loops too. So the outer loop needs enough iterations to keep the threads busy. */
static bool can_be_sliced(const struct chained_launch *launch, const struct reach *reach, double work, unsigned threads)
{
    const struct accc_fusion *fusion = launch->kernel->fusion;
    long iterations = reach->iterations;
    if (!fusion->step || iterations < 2 || iterations > INT_MAX / fusion->step ||
        (long)gangs_allowed(launch->shape) < most(threads, 2))
        return false;
    if (iterations < launch->grain * threads)
        return false;
    if (work < LONG_WORK)
        return true;
    double bytes = (double)reach_iteration_bytes(reach);
    long idle = (threads - iterations % threads) % threads;
    return idle <= iterations / 8 && bytes * (double)launch->grain <= cache_budget() &&
           work <= HIGH_INTENSITY * bytes * (double)iterations;
}

static void hold(struct batch *batch, const struct chained_launch *launch, double work, struct skew skew)
{
    struct walk *walk = &batch->walk;
    char *arguments =
        memcpy(batch->arguments + batch->argument_bytes, launch->arguments, launch->kernel->argument_bytes);
    batch->argument_bytes += memory_round_up(launch->kernel->argument_bytes, alignof(max_align_t));
    long iterations = batch->reach.iterations;
    batch->launches[walk->count++] =
        (struct held_launch){launch->kernel, iterations > 1 ? launch->kernel->fusion : NULL,
                             arguments,      iterations,
                             skew,           launch->shape->partial_bytes};
    walk->widest_gap = most(walk->widest_gap, skew.right - skew.left);
    walk->scratch_bytes = (unsigned long)most((long)walk->scratch_bytes, (long)launch->shape->gang_bytes);
    if (iterations > 1) {
        batch->lowest_left = least(batch->lowest_left, skew.left);
        batch->highest_left = most(batch->highest_left, skew.left);
    }
    batch->work += work;
    batch->largest_work = work > batch->largest_work ? work : batch->largest_work;
    if (iterations == 1)
        batch->whole_work += work;
    else if (work >= batch->largest_work / 8)
        batch->grain = most(batch->grain, launch->grain);
    if (work >= LONG_WORK)
        batch->iteration_bytes = most(batch->iteration_bytes, reach_iteration_bytes(&batch->reach));
    batch_held = batch;
}

/* Whether the batch can afford a launch with this skew. Wide gaps are slow, because most of their data has left the
 * cache by the time they are filled. And once the distance between the first and last launch outgrows the cache, fusion
 * saves no memory traffic. */
static bool has_room(const struct batch *batch, struct skew skew)
{
    const struct walk *walk = &batch->walk;
    long share = walk->positions / walk->threads;
    long lowest = least(batch->lowest_left, skew.left), highest = most(batch->highest_left, skew.left);
    bool widens = highest - lowest > batch->highest_left - batch->lowest_left;
    double spare = spare_positions(batch, lowest, highest);
    /* A deep batch gains less from one more launch than from longer steps. */
    double wanted = (double)least(most(batch->grain, STEP_ROWS) - 1, (highest - lowest) / 2);
    return (walk->threads == 1 || skew.right - skew.left <= share / 2) && (!widens || spare >= wanted);
}

/* Whether the launch can join the batch in slices. It must cover about the same positions as the first launch. A long
 * launch must also share some of its data with the batch, or it would be as fast alone. */
static bool join_in_slices(const struct batch *batch, const struct chained_launch *launch, double work,
                           struct skew *skew)
{
    const struct reach *reach = &batch->reach;
    long positions = batch->walk.positions, slack = positions / 8 + 2;
    if (labs(reach->iterations - positions) > slack || !can_be_sliced(launch, reach, work, batch->walk.threads) ||
        !tracks_place(&batch->tracks, reach, skew))
        return false;
    return skew->left <= slack && skew->right >= -slack && has_room(batch, *skew) &&
           (work < LONG_WORK || tracks_shared_fraction(&batch->tracks, reach) >= 0.25);
}

/* Whether the launch can join the batch unsliced. One thread runs all of it, so it must be small compared with that
 * thread's part of the other launches. */
static bool join_whole(struct batch *batch, double work, struct skew *skew)
{
    if (batch->whole_work + work > batch->work / batch->walk.threads / 16)
        return false;
    reach_make_whole(&batch->reach);
    long share = batch->walk.positions / batch->walk.threads;
    return tracks_place(&batch->tracks, &batch->reach, skew) && skew->right - skew->left <= share / 2;
}

static bool join(struct batch *batch, const struct chained_launch *launch, double work)
{
    struct skew skew;
    if (batch->walk.count == MOST_LAUNCHES ||
        batch->argument_bytes + launch->kernel->argument_bytes > ROOM_FOR_ARGUMENTS)
        return false;
    if ((double)batch->tracks.count * batch->reach.count * WORK_FOR_A_COMPARISON > work + batch->largest_work)
        return false;
    bool is_sliced = join_in_slices(batch, launch, work, &skew);
    if (!(is_sliced || (!launch->shape->partial_bytes && join_whole(batch, work, &skew))) ||
        !tracks_add(&batch->tracks, batch->walk.count, &batch->reach, skew))
        return false;
    hold(batch, launch, work, skew);
    return true;
}

static bool start(struct batch *batch, struct pool *part, const struct chained_launch *launch, double work)
{
    const struct reach *reach = &batch->reach;
    if (work < 4 * WORK_FOR_A_SLICE)
        return false;
    unsigned threads = cpu_threads_of(part);
    if (work < (double)threads * WORK_FOR_A_SLICE)
        threads = (unsigned)(work / WORK_FOR_A_SLICE);
    threads = (unsigned)least(threads, (long)gangs_allowed(launch->shape));
    if (!can_be_sliced(launch, reach, work, threads))
        return false;
    if (!tracks_add(&batch->tracks, 0, reach, (struct skew){0})) {
        tracks_clear(&batch->tracks);
        batch->resting_launches = setting->ignores_cost ? 0 : RESTING_LAUNCHES;
        return false;
    }
    batch->part = part;
    batch->walk = (struct walk){batch->launches, .threads = threads, .positions = reach->iterations};
    batch->first_shape = *launch->shape;
    batch->work = batch->largest_work = batch->whole_work = 0;
    batch->grain = 1;
    batch->lowest_left = batch->highest_left = batch->iteration_bytes = 0;
    batch->argument_bytes = 0;
    hold(batch, launch, work, (struct skew){0});
    return true;
}

static bool is_watched(const struct batch *batch, const struct accc_chain *chain)
{
    for (const struct accc_watched *watched = chain->watched; watched < chain->watched + chain->count; watched++) {
        long low = (long)watched->address;
        if (tracks_meet(&batch->tracks, low, low + (long)watched->bytes, watched->is_written))
            return true;
    }
    return false;
}

/* Whether the host computed the launch's values from memory that a held launch has yet to write. The values may then be
 * wrong, and so may the spans that were computed from them. */
static bool has_stale_values(const struct batch *batch)
{
    const struct reach *reach = &batch->reach;
    for (const struct span *span = reach->spans; span < reach->spans + reach->count; span++)
        if ((span->flags & ACCC_SPAN_LOADED) && tracks_meet(&batch->tracks, span->begin, span->high, false))
            return true;
    return false;
}

static bool is_resting(struct batch *batch, const struct accc_fusion *fusion)
{
    for (unsigned i = 0; batch->resting_launches && i < fusion->span_count; i++)
        if (fusion->spans[i].flags & ACCC_SPAN_ROWS)
            return batch->resting_launches--;
    return false;
}

bool batch_take(struct pool *part, const struct accc_kernel *kernel, const void *arguments,
                const struct accc_shape *shape)
{
    struct batch *batch = get_batch();
    const struct chained_launch *launch =
        &(struct chained_launch){kernel, arguments, shape, setting->ignores_cost ? 1 : kernel->fusion->grain};
    if (setting->is_off || !can_be_held(launch) || is_resting(batch, kernel->fusion) ||
        !reach_evaluate(&batch->reach, launch->kernel->fusion, shape->values) || has_stale_values(batch)) {
        batch_finish();
        return false;
    }
    long iterations = batch->reach.iterations;
    double work = work_of(launch->shape, &batch->reach);
    if (!batch_held || !join(batch, launch, work)) {
        batch_finish();
        if (batch->reach.iterations != iterations || !start(batch, part, launch, work))
            return false;
    }
    if (is_watched(batch, shape->chain))
        batch_run_held();
    return true;
}

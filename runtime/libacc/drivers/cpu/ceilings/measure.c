/* Measures the host's cores, on the pool. Each thread works on a block of its own, which it touches first. */
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/cpu/ceilings/loops.h"
#include "runtime/libacc/pool/parallel.h"

#include <stdlib.h>

struct trial {
    const struct loops *loops;
    size_t threads, repeats;
    void (*share)(void *trial, size_t thread);
    char *data;
    size_t stride, bytes; /* the distance between threads' blocks, and how much of each is used */
    enum pattern pattern;
};

static void fill_share(void *context, size_t thread)
{
    const struct trial *trial = context;
    double *block = (double *)(trial->data + thread * trial->stride);
    for (size_t i = 0; i < trial->stride / sizeof *block; i++)
        block[i] = 1;
}

static void pass_share(void *context, size_t thread)
{
    const struct trial *trial = context;
    trial->loops->pass(trial->pattern, trial->data + thread * trial->stride, trial->bytes, trial->repeats);
}

static void double_share(void *context, size_t thread)
{
    (void)thread;
    const struct trial *trial = context;
    trial->loops->double_chains(trial->repeats);
}

static void single_share(void *context, size_t thread)
{
    (void)thread;
    const struct trial *trial = context;
    trial->loops->single_chains(trial->repeats);
}

static void idle_share(void *context, size_t thread)
{
    (void)context, (void)thread;
}

static double seconds_since(int64_t began)
{
    return (double)(clock_now() - began + 1) / SECOND;
}

static double run_shares(void *context, size_t repeats)
{
    struct trial *trial = context;
    trial->repeats = repeats;
    int64_t began = clock_now();
    parallel_for(trial->threads, trial->share, trial);
    return seconds_since(began);
}

static double run_idle_jobs(void *context, size_t repeats)
{
    const struct trial *trial = context;
    int64_t began = clock_now();
    for (size_t i = 0; i < repeats; i++)
        parallel_for(trial->threads, idle_share, NULL);
    return seconds_since(began);
}

static double measure_bandwidth(struct trial *trial, size_t working_set)
{
    double best = 0;
    trial->share = pass_share;
    trial->bytes = memory_round_up(working_set / trial->threads + 1, LOOP_GRAIN);
    trial->bytes = trial->bytes < trial->stride ? trial->bytes : trial->stride;
    for (trial->pattern = 0; trial->pattern < PATTERN_COUNT; trial->pattern++) {
        double rate = measure_best_rate(run_shares, trial) * pattern_traffic(trial->pattern);
        best = rate > best ? rate : best;
    }
    return best * (double)(trial->bytes * trial->threads);
}

static double measure_peak(struct trial *trial, void (*share)(void *, size_t), size_t element_bytes)
{
    size_t elements = trial->threads * LOOP_CHAINS * trial->loops->vector_bytes / element_bytes;
    trial->share = share;
    return measure_best_rate(run_shares, trial) * 2 * (double)elements;
}

const char *measure_cpu(const struct device_description *device, struct accc_prof_ceilings *ceilings)
{
    (void)device;
    struct trial trial = {.loops = loops_for_this_processor(), .threads = ceilings->units};
    trial.stride =
        memory_round_up(measure_working_set(ceilings, ceilings->level_count - 1) / trial.threads, LOOP_GRAIN);
    if (!(trial.data = memory_try_bulk(trial.stride * trial.threads)))
        return "there is not enough memory";
    parallel_for(trial.threads, fill_share, &trial);
    /* Measure main memory first, which gives the cores time to reach their full clock speed. */
    for (unsigned i = ceilings->level_count; i-- > 0;)
        ceilings->levels[i].bandwidth = measure_bandwidth(&trial, measure_working_set(ceilings, i));
    free(trial.data);
    ceilings->double_peak = measure_peak(&trial, double_share, sizeof(double));
    ceilings->single_peak = measure_peak(&trial, single_share, sizeof(float));
    ceilings->launch_seconds = 1 / measure_best_rate(run_idle_jobs, &trial);
    return NULL;
}

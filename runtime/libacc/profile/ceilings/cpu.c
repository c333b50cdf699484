/* Measures the host's cores, on the pool. Each thread works on a block of its own, which it touches first. */
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/parallel.h"
#include "runtime/libacc/profile/ceilings/loops.h"

#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SMALLEST_MEMORY_SET = 192 << 20, LARGEST_MEMORY_SET = 2000 << 20 };

/* ---- The layout ---- */

/* Threads go to consecutive cores, so they fill one cache before they reach the next. */
static void add_cache(hwloc_topology_t topology, hwloc_obj_type_t type, const char *name, struct ceilings *ceilings)
{
    hwloc_obj_t cache = hwloc_get_obj_by_type(topology, type, 0);
    if (!cache || cache->attr->cache.size == 0)
        return;
    int cores = hwloc_get_nbobjs_inside_cpuset_by_type(topology, cache->cpuset, HWLOC_OBJ_CORE);
    cores = cores > 1 ? cores : 1;
    int reached = ((int)ceilings->units + cores - 1) / cores, all = hwloc_get_nbobjs_by_type(topology, type);
    struct level *level = &ceilings->levels[ceilings->level_count++];
    *level = (struct level){.is_private = cores == 1,
                            .capacity = (double)cache->attr->cache.size * (reached < all ? reached : all)};
    (void)snprintf(level->name, sizeof level->name, "%s", name);
}

void measure_host_layout(struct ceilings *ceilings)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) == 0) {
        if (hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING) == 0 &&
            hwloc_topology_load(topology) == 0) {
            hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
            const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
            (void)snprintf(ceilings->processor, sizeof ceilings->processor, "%s", model ? model : "");
            add_cache(topology, HWLOC_OBJ_L1CACHE, "L1", ceilings);
            add_cache(topology, HWLOC_OBJ_L2CACHE, "L2", ceilings);
            add_cache(topology, HWLOC_OBJ_L3CACHE, "L3", ceilings);
        }
        hwloc_topology_destroy(topology);
    }
    ceilings->levels[ceilings->level_count++] = (struct level){.name = "memory"};
}

size_t measure_working_set(const struct ceilings *ceilings, unsigned level)
{
    double faster = 0;
    for (unsigned i = 0; i < level; i++)
        faster += ceilings->levels[i].capacity;
    if (level + 1 < ceilings->level_count)
        return (size_t)(faster + ceilings->levels[level].capacity / (level ? 4 : 2));
    double most = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 8;
    most = most < LARGEST_MEMORY_SET ? most : LARGEST_MEMORY_SET;
    double wanted = 6 * faster > SMALLEST_MEMORY_SET ? 6 * faster : SMALLEST_MEMORY_SET;
    return (size_t)(wanted < most ? wanted : most);
}

/* ---- Trials ---- */

struct trial {
    const struct loops *loops;
    size_t threads, repeats;
    void (*share)(void *trial, size_t thread);
    char *data;
    size_t stride, bytes; /* from one thread's block to the next, and how much of each is used */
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

const char *measure_cpu(struct ceilings *ceilings)
{
    struct trial trial = {.loops = loops_for_this_processor(), .threads = ceilings->units};
    trial.stride =
        memory_round_up(measure_working_set(ceilings, ceilings->level_count - 1) / trial.threads, LOOP_GRAIN);
    if (!(trial.data = memory_try_bulk(trial.stride * trial.threads)))
        return "there is not enough memory";
    parallel_for(trial.threads, fill_share, &trial);
    /* Memory goes first, which gives the cores time to reach their speed. */
    for (unsigned i = ceilings->level_count; i-- > 0;)
        ceilings->levels[i].bandwidth = measure_bandwidth(&trial, measure_working_set(ceilings, i));
    free(trial.data);
    ceilings->double_peak = measure_peak(&trial, double_share, sizeof(double));
    ceilings->single_peak = measure_peak(&trial, single_share, sizeof(float));
    ceilings->launch_seconds = 1 / measure_best_rate(run_idle_jobs, &trial);
    return NULL;
}

/* The timing loop and cache sizes that all drivers' measurements use, and the table that picks a device's
 * measurement. */
#include "runtime/libacc/drivers/ceilings/measure.h"

#include "runtime/libacc/base/event.h"

#include <hwloc.h>
#include <stdio.h>
#include <unistd.h>

enum { SMALLEST_MEMORY_SET = 192 << 20, LARGEST_MEMORY_SET = 2000 << 20 };

static const struct {
    unsigned targets;
    measure_function *measure;
} methods[] = {{ACCC_TARGET_HOST | ACCC_TARGET_MULTICORE, measure_cpu}, {ACCC_TARGET_OPENCL, measure_opencl}};

const char *measure_device(const struct device_description *device, struct accc_prof_ceilings *ceilings)
{
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (methods[i].targets & device->target)
            return methods[i].measure(device, ceilings);
    return "";
}

double measure_best_rate(trial_function *trial, void *context)
{
    enum { LEAST_TRIALS = 4, MOST_TRIALS = 12, USUAL_TIME = 40 * MILLISECOND };
    const double least_seconds = 2e-3;
    /* The first run may build code, or fault pages in. */
    size_t repeats = 1;
    double best = trial(context, repeats);
    while (best > 0 && (best = trial(context, repeats)) < least_seconds && repeats < UINT32_MAX / 8)
        repeats *= best < least_seconds / 8 ? 8 : 2;
    /* A short trial is easily spoilt by another program. */
    int64_t end = clock_now() + USUAL_TIME;
    for (int i = 1; best > 0 && (i < LEAST_TRIALS || (i < MOST_TRIALS && clock_now() < end)); i++) {
        double seconds = trial(context, repeats);
        best = seconds < best ? seconds : best;
    }
    return best > 0 ? (double)repeats / best : 0;
}

/* ---- The host's caches ---- */

/* Threads go to consecutive cores, so they fill one cache before they reach the next. */
static void add_cache(hwloc_topology_t topology, hwloc_obj_type_t type, const char *name,
                      struct accc_prof_ceilings *ceilings)
{
    hwloc_obj_t cache = hwloc_get_obj_by_type(topology, type, 0);
    if (!cache || cache->attr->cache.size == 0)
        return;
    int cores = hwloc_get_nbobjs_inside_cpuset_by_type(topology, cache->cpuset, HWLOC_OBJ_CORE);
    cores = cores > 1 ? cores : 1;
    int reached = ((int)ceilings->units + cores - 1) / cores, all = hwloc_get_nbobjs_by_type(topology, type);
    struct accc_prof_level *level = &ceilings->levels[ceilings->level_count++];
    *level = (struct accc_prof_level){.is_private = cores == 1,
                                      .capacity = (double)cache->attr->cache.size * (reached < all ? reached : all)};
    (void)snprintf(level->name, sizeof level->name, "%s", name);
}

void measure_host_layout(struct accc_prof_ceilings *ceilings)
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
    ceilings->levels[ceilings->level_count++] = (struct accc_prof_level){.name = "memory"};
}

size_t measure_working_set(const struct accc_prof_ceilings *ceilings, unsigned level)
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

/* Chooses processors for a pool's threads, from hwloc's view of the machine. */
#include "runtime/libacc/pool/placement.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/neighbours.h"
#include "runtime/libacc/pool/quota.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Null unless the program has an OpenMP runtime. */
extern int omp_get_num_places(void) __attribute__((weak));
extern int omp_get_place_num_procs(int place) __attribute__((weak));
extern void omp_get_place_proc_ids(int place, int *processors) __attribute__((weak));

/* From glibc 2.32 on. */
extern char __libc_single_threaded __attribute__((weak)); /* NOLINT(bugprone-reserved-identifier) */

/* The cores that have an allowed processor, in the machine's order. */
struct cores {
    hwloc_obj_t *items;
    unsigned count;
    unsigned home;
    unsigned processor_count;
};

/* The processor at index `rank` among a core's allowed processors, or -1 if the core has too few. */
static int core_processor(hwloc_obj_t core, hwloc_const_bitmap_t allowed, unsigned rank)
{
    for (int i = hwloc_bitmap_first(core->cpuset); i >= 0; i = hwloc_bitmap_next(core->cpuset, i))
        if (hwloc_bitmap_isset(allowed, i) && rank-- == 0)
            return i;
    return -1;
}

static struct cores list_cores(hwloc_topology_t topology, const struct placement_request *request)
{
    int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    struct cores cores = {.items = memory_allocate(hwloc_get_nbobjs_by_depth(topology, depth), sizeof(hwloc_obj_t))};
    for (hwloc_obj_t core = NULL; (core = hwloc_get_next_obj_by_depth(topology, depth, core));) {
        if (!hwloc_bitmap_intersects(core->cpuset, request->allowed))
            continue;
        if (request->home >= 0 && hwloc_bitmap_isset(core->cpuset, request->home))
            cores.home = cores.count;
        cores.items[cores.count++] = core;
        for (unsigned rank = 0; core_processor(core, request->allowed, rank) >= 0; rank++)
            cores.processor_count++;
    }
    return cores;
}

/* Gives each thread a processor. A pool with fewer threads than cores takes the aligned group of cores that its caller
 * is running in. The scheduler has already spread processes over the machine, so their pools tend not to collide, and
 * neighbouring cores share caches. */
static void assign(struct placement *placement, const struct cores *cores, hwloc_const_bitmap_t allowed)
{
    unsigned first = cores->home / placement->width * placement->width;
    for (unsigned thread = 0, step = 0; thread < placement->width; step++) {
        hwloc_obj_t core = cores->items[(first + step) % cores->count];
        unsigned rank = step / cores->count;
        int processor = core_processor(core, allowed, rank);
        if (processor < 0)
            continue;
        for (int i = processor; i >= 0; i = hwloc_bitmap_next(core->cpuset, i))
            placement->tenants[i] = thread;
        placement->processors[thread++] = processor;
    }
}

static struct seat seat_at(hwloc_topology_t topology, hwloc_obj_t processor)
{
    hwloc_obj_t cache = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_L3CACHE, processor);
    hwloc_obj_t node =
        hwloc_get_next_obj_covering_cpuset_by_type(topology, processor->cpuset, HWLOC_OBJ_NUMANODE, NULL);
    return (struct seat){(int)processor->os_index, cache ? (int)cache->logical_index : -1,
                         node ? (int)node->logical_index : -1};
}

static void list_seats(struct placement *placement, hwloc_topology_t topology)
{
    placement->seats = memory_allocate(placement->width, sizeof *placement->seats);
    unsigned count = 0;
    for (hwloc_obj_t processor = NULL; (processor = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, processor));)
        if (placement->processors[placement->tenants[processor->os_index]] == (int)processor->os_index)
            placement->seats[count++] = seat_at(topology, processor);
}

static long cache_bytes_above(const struct placement *placement, hwloc_topology_t topology)
{
    long bytes = 0;
    for (unsigned i = 0; i < placement->width; i++) {
        int l3 = placement->seats[i].l3;
        if (l3 >= 0 && (i == 0 || l3 != placement->seats[i - 1].l3))
            bytes += (long)hwloc_get_obj_by_type(topology, HWLOC_OBJ_L3CACHE, (unsigned)l3)->attr->cache.size;
    }
    return bytes;
}

/* Estimates how many ranks share this rank's cores, when their masks could not be read. A launcher either leaves ranks
 * unbound, or binds them to equal parts of its own cores, such as sockets. It does not say in what order it filled the
 * parts. So this rank's index among the sharers is known only if there is a single part; otherwise the index is set to
 * the count, which means unknown. */
static struct local_ranks guess_sharers(hwloc_topology_t topology, const struct cores *cores,
                                        const struct placement_request *request)
{
    bool has_bounds = request->divided && hwloc_bitmap_isincluded(request->allowed, request->divided);
    struct cores all = list_cores(
        topology, &(struct placement_request){.allowed = has_bounds ? request->divided
                                                                    : hwloc_topology_get_topology_cpuset(topology)});
    free(all.items);
    unsigned parts = cores->count ? all.count / cores->count : 1, count = request->ranks.count;
    unsigned sharers = count > parts ? (count + parts - 1) / parts : 1;
    return (struct local_ranks){sharers == count ? request->ranks.own : sharers, sharers};
}

/* Cuts `cores` down to this rank's share. Returns false, so that the threads are not pinned, if it is not known which
 * cores are this rank's, or if there are fewer cores than ranks. */
static bool take_share(struct cores *cores, const struct placement_request *request, struct local_ranks sharers)
{
    if (sharers.count == 1)
        return true;
    bool is_known = sharers.own < sharers.count && sharers.count <= cores->count;
    unsigned first = is_known ? cores->count * sharers.own / sharers.count : 0;
    unsigned end = is_known ? cores->count * (sharers.own + 1) / sharers.count : cores->count / sharers.count;
    memmove(cores->items, cores->items + first, (end - first) * sizeof *cores->items);
    *cores = (struct cores){.items = cores->items, .count = end - first};
    for (unsigned i = 0; i < cores->count; i++)
        for (unsigned rank = 0; core_processor(cores->items[i], request->allowed, rank) >= 0; rank++)
            cores->processor_count++;
    return is_known;
}

struct placement placement_choose(hwloc_topology_t topology, const struct placement_request *request)
{
    struct cores cores = list_cores(topology, request);
    bool may_pin = take_share(&cores, request,
                              request->sharers.count ? request->sharers : guess_sharers(topology, &cores, request));
    unsigned quota = request->quota;
    if (quota && request->ranks.count > 1)
        quota = quota > request->ranks.count ? quota / request->ranks.count : 1;
    struct placement placement = {.width = request->threads};
    if (placement.width == 0)
        placement.width = quota && quota < cores.count ? quota : cores.count;
    if (placement.width == 0)
        placement.width = 1;
    if (placement.width > PLACEMENT_MOST_THREADS)
        placement.width = PLACEMENT_MOST_THREADS;
    placement.is_crowded = placement.width > cores.processor_count || (quota && placement.width > quota);

    if (may_pin && cores.count > 0 && placement.width <= cores.processor_count) {
        placement.processor_limit = hwloc_bitmap_last(hwloc_topology_get_complete_cpuset(topology)) + 1;
        placement.processors = memory_allocate(placement.width, sizeof *placement.processors);
        placement.tenants = memory_allocate(placement.processor_limit, sizeof *placement.tenants);
        assign(&placement, &cores, request->allowed);
        list_seats(&placement, topology);
        placement.cache_bytes = cache_bytes_above(&placement, topology);
    }
    free(cores.items);
    return placement;
}

/* With OMP_PROC_BIND, OpenMP narrows the main thread's mask to one place before main starts. Adding all of OpenMP's
 * places gives the pool the other cores back. */
static void add_openmp_places(hwloc_bitmap_t allowed)
{
    if (!omp_get_num_places || !omp_get_place_num_procs || !omp_get_place_proc_ids)
        return;
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        int *processors = memory_allocate(count, sizeof *processors);
        omp_get_place_proc_ids(place, processors);
        for (int i = 0; i < count; i++)
            hwloc_bitmap_set(allowed, processors[i]);
        free(processors);
    }
}

/* The processors that the pool may use: the union of the main thread's mask and the calling thread's. Other threads are
 * ignored, since a library may have started them before the program narrowed its own mask. */
static void find_allowed(hwloc_topology_t topology, hwloc_bitmap_t allowed)
{
    hwloc_bitmap_t own = hwloc_bitmap_alloc();
    if (!own || hwloc_get_cpubind(topology, own, HWLOC_CPUBIND_THREAD) != 0 ||
        hwloc_get_proc_cpubind(topology, getpid(), allowed, HWLOC_CPUBIND_THREAD) != 0 ||
        hwloc_bitmap_or(allowed, allowed, own) != 0)
        hwloc_bitmap_fill(allowed);
    hwloc_bitmap_free(own);
    add_openmp_places(allowed);
}

unsigned placement_requested_threads(void)
{
    long threads;
    return environment_number("ACC_NUM_CORES", 1, PLACEMENT_MOST_THREADS, &threads) ? (unsigned)threads : 0;
}

/* Initialises hwloc without its plugins if possible. They describe only I/O devices, and loading them takes several
 * times as long as all the rest. Only an environment variable turns them off, and setenv is safe only while the process
 * has a single thread. */
static int init_without_plugins(hwloc_topology_t *topology)
{
    static const char name[] = "HWLOC_PLUGINS_PATH";
    bool is_set = &__libc_single_threaded && __libc_single_threaded && !getenv(name) && setenv(name, "", 0) == 0;
    int status = hwloc_topology_init(topology);
    if (is_set)
        unsetenv(name);
    return status;
}

hwloc_topology_t placement_load_topology(void)
{
    hwloc_topology_t topology;
    /* Without this flag, hwloc moves the calling thread to every processor in turn to identify it. */
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING;
    if (init_without_plugins(&topology) != 0 || hwloc_topology_set_flags(topology, flags) != 0)
        error_fatal(NULL, ERROR_DEVICE_INIT, "hwloc cannot start: %m");
#if HWLOC_API_VERSION >= 0x20800
    /* These flags only save time, so it does not matter if an older hwloc library refuses them. */
    (void)hwloc_topology_set_flags(topology, flags | HWLOC_TOPOLOGY_FLAG_NO_DISTANCES |
                                                 HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS | HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
#endif
    if (hwloc_topology_load(topology) != 0)
        error_fatal(NULL, ERROR_DEVICE_INIT, "hwloc cannot read this machine's topology: %m");
    return topology;
}

static void unpin(struct placement *placement)
{
    free(placement->processors);
    free(placement->tenants);
    placement->processors = NULL;
    placement->tenants = NULL;
    placement->processor_limit = 0;
}

struct placement placement_of_process(void)
{
    hwloc_topology_t topology = placement_load_topology();
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc(), launchers = hwloc_bitmap_alloc();
    if (!allowed || !launchers)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "the host is out of memory");
    find_allowed(topology, allowed);
    struct placement_request request = {
        .allowed = allowed,
        .home = sched_getcpu(),
        .quota = quota_processors("/proc/self/cgroup", "/sys/fs/cgroup"),
        .threads = placement_requested_threads(),
        .ranks = ranks_on_this_machine(),
    };
    if (request.ranks.count > 1 && !hwloc_bitmap_isincluded(hwloc_topology_get_topology_cpuset(topology), allowed)) {
        request.sharers = neighbours_sharing(topology, allowed, request.ranks);
        request.divided = neighbours_launcher_mask(topology, request.ranks, launchers) ? launchers : NULL;
    }
    struct placement placement = placement_choose(topology, &request);
    if (!hwloc_topology_is_thissystem(topology)) {
        unpin(&placement);
        placement.is_crowded = true;
    }
    hwloc_bitmap_free(launchers);
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(topology);
    return placement;
}

struct placement placement_of_part(const struct placement *whole, const unsigned *units, unsigned count)
{
    struct placement part = {.width = count, .is_crowded = whole->is_crowded};
    if (!whole->seats)
        return part;
    part.seats = memory_allocate(count, sizeof *part.seats);
    for (unsigned i = 0; i < count; i++)
        part.seats[i] = whole->seats[units[i]];
    if (!whole->processors)
        return part;
    part.processor_limit = whole->processor_limit;
    part.processors = memory_allocate(count, sizeof *part.processors);
    part.tenants = memory_allocate(part.processor_limit, sizeof *part.tenants);
    for (unsigned i = 0; i < count; i++) {
        part.processors[i] = part.seats[i].processor;
        part.tenants[part.processors[i]] = i;
    }
    return part;
}

void placement_confine(const struct placement *placement)
{
    if (!placement->processors)
        return;
    size_t bytes = CPU_ALLOC_SIZE(placement->processor_limit);
    cpu_set_t *mask = memory_allocate(bytes, 1);
    for (unsigned i = 0; i < placement->width; i++)
        CPU_SET_S(placement->processors[i], bytes, mask);
    sched_setaffinity(0, bytes, mask);
    free(mask);
}

void placement_free(struct placement *placement)
{
    unpin(placement);
    free(placement->seats);
    placement->seats = NULL;
}

/* Decides how many threads a pool has, and which processor each is pinned to. A "processor" here is a hardware thread,
 * numbered as Linux numbers it; a core has one or more. */
#ifndef LIBACC_POOL_PLACEMENT_H
#define LIBACC_POOL_PLACEMENT_H

#include "runtime/libacc/base/ranks.h"

#include <hwloc.h>
#include <stdbool.h>

enum { PLACEMENT_MOST_THREADS = 4096 };

/* A processor, with the indices of its level-3 cache and its NUMA node, or -1 where there is none. */
struct seat {
    int processor, l3, node;
};

struct placement {
    unsigned width;
    bool is_crowded; /* there are more threads than processors, or than the CPU quota allows */
    /* The processor of each thread, or null if the threads are not pinned. The first is kept free for the thread that
     * calls the pool, which is never pinned. */
    int *processors;
    /* Indexed by processor number, up to `processor_limit`: the pool's thread that uses that processor's core, or 0. */
    unsigned *tenants;
    unsigned processor_limit;
    /* The threads' processors, in the machine's order; or null if no processors were chosen. An index here is the
     * number of a unit when the device is divided into sub-devices. If hwloc was given another machine's topology,
     * there are seats but nothing is pinned. */
    struct seat *seats;
    long cache_bytes; /* the total size of those processors' level-3 caches; 0 if unknown */
};

struct placement_request {
    hwloc_const_bitmap_t allowed;
    int home;         /* the processor that the caller is on */
    unsigned quota;   /* the CPU quota in processors, or 0 for no limit */
    unsigned threads; /* 0 for one on each allowed core, within the quota */
    /* The ranks of a parallel job on this machine; all zeros means a single process. Ranks divide the quota, and those
     * that may run on the same cores divide the cores. */
    struct local_ranks ranks;
    struct local_ranks sharers;   /* the ranks that may run on `allowed`; a count of 0 if unknown */
    hwloc_const_bitmap_t divided; /* the launcher's own mask; null for the whole machine */
};

/* Threads go to consecutive cores, and to a core's further hardware threads only once every core has one. */
struct placement placement_choose(hwloc_topology_t topology, const struct placement_request *request);

/* Chooses a placement from this machine's topology, the process's affinity mask and CPU quota, and ACC_NUM_CORES. */
struct placement placement_of_process(void);

/* The placement of a sub-device, with one thread on each of the given seats of `whole`. */
struct placement placement_of_part(const struct placement *whole, const unsigned *units, unsigned count);
/* Restricts the calling thread to the placement's processors, if it has any. */
void placement_confine(const struct placement *placement);

/* Loads this machine's topology. The caller frees it with hwloc_topology_destroy. */
hwloc_topology_t placement_load_topology(void);

/* ACC_NUM_CORES, or 0 if it is unset. */
unsigned placement_requested_threads(void);

void placement_free(struct placement *placement);

#endif

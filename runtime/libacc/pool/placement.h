/* How many threads a pool has, and where each runs. */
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
    bool is_crowded; /* there are more threads than processors, or than the quota pays for */
    /* One for each thread, or null if they are not pinned. The first is kept free for the thread that calls the pool,
     * which is never pinned. */
    int *processors;
    /* For each processor number below `processor_limit`, the first thread that runs on its core, or 0. */
    unsigned *tenants;
    unsigned processor_limit;
    /* The threads' processors in the machine's order, which numbers a device's units; null if they have none. On a
     * topology that is not this machine's there are seats, but nothing is pinned. */
    struct seat *seats;
    long cache_bytes; /* of the level-3 caches above those seats, together; 0 if that is not known */
};

struct placement_request {
    hwloc_const_bitmap_t allowed;
    int home;         /* the processor that the caller is on */
    unsigned quota;   /* or 0 */
    unsigned threads; /* 0 for one on each allowed core, within the quota */
    /* Of a parallel job. Those that may run on the same cores divide them, and the quota. Zeroed, there is one. */
    struct local_ranks ranks;
    struct local_ranks sharers;   /* this rank among those; a count of 0 if that is not known */
    hwloc_const_bitmap_t divided; /* what the launcher has bound its ranks within; null for the whole machine */
};

/* Threads go to consecutive cores, and to a core's further hardware threads only once every core has one. */
struct placement placement_choose(hwloc_topology_t topology, const struct placement_request *request);

/* The same for this machine, the process's affinity mask and quota, and ACC_NUM_CORES. */
struct placement placement_of_process(void);

/* One thread on each of some units of another placement. */
struct placement placement_of_part(const struct placement *whole, const unsigned *units, unsigned count);
/* Restricts the calling thread to the placement's processors, if it has any. */
void placement_confine(const struct placement *placement);

/* This machine's topology, to be destroyed. */
hwloc_topology_t placement_load_topology(void);

/* ACC_NUM_CORES, or 0 if it is unset. */
unsigned placement_requested_threads(void);

void placement_free(struct placement *placement);

#endif

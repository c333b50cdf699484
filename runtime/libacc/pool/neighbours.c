/* A process is a rank if it started with the launcher's variable. */
#include "runtime/libacc/pool/neighbours.h"

#include "runtime/libacc/base/memory.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Negative if it is none, or another user's. */
static long rank_of(pid_t process, const char *variable)
{
    char path[64], *entry = NULL;
    (void)snprintf(path, sizeof path, "/proc/%d/environ", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    long rank = -1;
    size_t room = 0, length = strlen(variable);
    while (rank < 0 && getdelim(&entry, &room, '\0', file) > 0)
        if (strncmp(entry, variable, length) == 0 && entry[length] == '=')
            rank = strtol(entry + length + 1, NULL, 10);
    free(entry);
    (void)fclose(file);
    return rank;
}

/* A script that binds its rank and then waits for it has that rank too, and a wider mask. So for each rank, what counts
 * is the narrowest of its processes. */
struct neighbour {
    int processors; /* 0 until it is found */
    bool is_sharer;
};

static void find_neighbours(hwloc_topology_t topology, hwloc_const_bitmap_t allowed, struct local_ranks ranks,
                            struct neighbour *neighbours)
{
    DIR *processes = opendir("/proc");
    hwloc_bitmap_t mask = hwloc_bitmap_alloc();
    for (const struct dirent *entry; processes && mask && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        long rank = process > 0 ? rank_of(process, ranks.variable) : -1;
        if (rank < 0 || rank >= ranks.count ||
            hwloc_get_proc_cpubind(topology, process, mask, HWLOC_CPUBIND_THREAD) != 0)
            continue;
        if (!neighbours[rank].processors || hwloc_bitmap_weight(mask) < neighbours[rank].processors)
            neighbours[rank] = (struct neighbour){hwloc_bitmap_weight(mask), hwloc_bitmap_intersects(mask, allowed)};
    }
    hwloc_bitmap_free(mask);
    if (processes)
        closedir(processes);
}

struct local_ranks neighbours_sharing(hwloc_topology_t topology, hwloc_const_bitmap_t allowed, struct local_ranks ranks)
{
    struct neighbour *neighbours = memory_allocate(ranks.count, sizeof *neighbours);
    find_neighbours(topology, allowed, ranks, neighbours);
    neighbours[ranks.own] = (struct neighbour){1, true};
    struct local_ranks sharers = {0};
    bool has_all = true;
    for (unsigned rank = 0; rank < ranks.count; rank++) {
        has_all &= neighbours[rank].processors != 0;
        sharers.count += neighbours[rank].is_sharer;
        sharers.own += neighbours[rank].is_sharer && rank < ranks.own;
    }
    free(neighbours);
    return has_all ? sharers : (struct local_ranks){0};
}

bool neighbours_launcher_mask(hwloc_topology_t topology, struct local_ranks ranks, hwloc_bitmap_t mask)
{
    return rank_of(getppid(), ranks.variable) < 0 &&
           hwloc_get_proc_cpubind(topology, getppid(), mask, HWLOC_CPUBIND_THREAD) == 0;
}

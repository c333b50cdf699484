/* Finds the job's other ranks by scanning /proc. A process is a rank if it started with the launcher's rank variable in
 * its environment. Its launcher is its nearest ancestor that started without that variable. */
#include "runtime/libacc/pool/neighbours.h"

#include "runtime/libacc/base/memory.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The rank of a process. Negative if the process is not a rank, or belongs to another user. */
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

/* The parent of a process, or 0 if the process has ended. In /proc/PID/stat the parent's ID comes after the command's
 * name, which is in parentheses, and the state letter. */
static pid_t parent_of(pid_t process)
{
    char path[64], text[256] = "";
    (void)snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const char *name_end = fread(text, 1, sizeof text - 1, file) > 0 ? strrchr(text, ')') : NULL;
    (void)fclose(file);
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

static pid_t launcher_of(pid_t process, const char *variable)
{
    do
        process = parent_of(process);
    while (process > 0 && rank_of(process, variable) >= 0);
    return process;
}

/* What is known of one rank. Several processes may have the same rank: a wrapper script that binds the real program and
 * waits for it has the rank too, with a wider mask. The process with the narrowest mask is the one that counts. */
struct neighbour {
    int processors; /* how many are in its mask; 0 until the rank is found */
    bool is_sharer;
};

static void find_neighbours(hwloc_topology_t topology, hwloc_const_bitmap_t allowed, struct local_ranks ranks,
                            struct neighbour *neighbours)
{
    pid_t launcher = launcher_of(getpid(), ranks.variable);
    DIR *processes = opendir("/proc");
    hwloc_bitmap_t mask = hwloc_bitmap_alloc();
    for (const struct dirent *entry; processes && mask && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        long rank = process > 0 ? rank_of(process, ranks.variable) : -1;
        if (rank < 0 || rank >= ranks.count || launcher_of(process, ranks.variable) != launcher ||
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
    pid_t launcher = launcher_of(getpid(), ranks.variable);
    return launcher > 0 && hwloc_get_proc_cpubind(topology, launcher, mask, HWLOC_CPUBIND_THREAD) == 0;
}

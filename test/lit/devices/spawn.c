// On the CPU, device code queues further device work: here, a search of a tree that it finds as it goes.
// RUN: export ACC_CHECK=strict,nounchecked
// RUN: %{run-cpu}
// RUN: env ACC_NUM_CORES=5 ACC_PARTITION=counts:3 %t.separate
// RUN: not %accc -ta=opencl,multicore -c %s -o %t.o 2>&1 | FileCheck %s
#include "../Inputs/check.h"

#include <accc.h>

enum { BRANCHES = 3, NODES = 29524, LEAVES = 19683 };

struct visit {
    int *depths;
    int parent, leaf_function;
};

static long leaves, index_sum;

static void add_index(const void *payload, size_t bytes)
{
    index_sum += bytes == sizeof(int) ? *(const int *)payload : -1;
}

static void count_leaf(const void *payload, size_t bytes)
{
    (void)payload, (void)bytes;
    leaves++;
}

static void visit_child(const void *payload, long index)
{
    struct visit visit = *(const struct visit *)payload;
    int node = visit.parent * BRANCHES + 1 + (int)index;
    visit.depths[node] += visit.depths[visit.parent] + 1;
    visit.parent = node;
    if (node * BRANCHES + 1 < NODES)
        accc_spawn(visit_child, BRANCHES, &visit, sizeof visit);
    else
        accc_post(visit.leaf_function, NULL, 0);
}

static int depth_of(long node)
{
    int depth = 0;
    for (; node > 0; node = (node - 1) / BRANCHES)
        depth++;
    return depth;
}

int main(void)
{
    static int depths[NODES], again[NODES];
    int function = accc_register_host_function(count_leaf);
#pragma acc serial copy(depths) async(1)
    {
        struct visit root = {depths, 0, function};
        // CHECK: spawn.c:[[@LINE+1]]:9: error: 'accc_spawn' cannot run on an OpenCL device
        accc_spawn(visit_child, 0, &root, sizeof root);
        accc_spawn(visit_child, BRANCHES, &root, sizeof root);
    }
#pragma acc wait(1)
    EXPECT(leaves == LEAVES);
    EXPECT_EACH(NODES, depths[i] == depth_of(i));

    accc_spawn(visit_child, BRANCHES, &(struct visit){again, 0, function}, sizeof(struct visit));
    EXPECT(leaves == 2L * LEAVES && again[NODES - 1] == depths[NODES - 1]);

    /* The address of a loop's index is a payload like any other, and leaves the loop parallel. */
    function = accc_register_host_function(add_index);
#pragma acc parallel loop
    for (int i = 0; i < 1000; i++)
        accc_post(function, &i, sizeof i);
    EXPECT(index_sum == 499500);
    return failures;
}

// NVIDIA's __pgi_gangidx and its relatives stay below the clauses' sizes, and tell apart whatever runs at the same
// time.
// RUN: %{run-everywhere}
// RUN: env ACC_OPENCL_LANES=256 %t.opencl
// RUN: not %accc -acc -DREFUSED -c %s -o %t.o 2>&1 | FileCheck %s
#include <assert.h>
#include <openacc.h>

enum { GANGS = 5, WORKERS = 2, LANES = 12, N = 1000 };

#ifdef REFUSED
#pragma acc routine seq
// CHECK: positions.c:[[@LINE+2]]:1: error: 'open_to_all' asks for its gang or lane {{.*}} make it 'static'
int open_to_all(void)
{
    return __pgi_gangidx();
}

#pragma acc routine seq
// CHECK: positions.c:[[@LINE+2]]:1: error: 'gang' asks for its gang or lane {{.*}} a pointer may lead to it
static int gang(void)
{
    return __pgi_gangidx();
}

int (*leak(int *out))(void)
{
    for (int gang = 0; gang < GANGS; gang++)
        out[gang] = 0;
    return gang;
}
#endif

#pragma acc routine seq
static int own_slot(void)
{
    return (__pgi_blockidx(1) * WORKERS + __pgi_workeridx()) * LANES + __pgi_threadidx(1);
}

static long total_of(const long *counts, int length)
{
    long total = 0;
    for (int i = 0; i < length; i++)
        total += counts[i];
    return total;
}

int main(void)
{
    long seen[GANGS] = {0}, by_gang[GANGS] = {0}, by_lane[GANGS * WORKERS * LANES] = {0};
#pragma acc parallel num_gangs(GANGS) copy(seen)
    seen[__pgi_gangidx()] += 1 + __pgi_vectoridx();
    for (int i = 0; i < GANGS; i++)
        assert(seen[i] == 1);

#pragma acc parallel loop num_gangs(GANGS) copy(by_gang)
    for (int i = 0; i < N; i++)
        by_gang[__pgi_gangidx()] += i;
    assert(total_of(by_gang, GANGS) == N * (N - 1) / 2);

#pragma acc parallel num_gangs(GANGS) num_workers(WORKERS) vector_length(LANES) copy(by_lane)
#pragma acc loop gang worker
    for (int i = 0; i < 10; i++) {
#pragma acc loop vector
        for (int j = 0; j < N; j++) {
            assert(__pgi_vectoridx() < LANES);
            by_lane[own_slot()]++;
        }
    }
    long sum = 0;
#pragma acc parallel loop num_gangs(GANGS) vector_length(LANES) copy(by_lane) reduction(+:sum)
    for (int i = 0; i < N; i++) {
        by_lane[own_slot()]++;
        sum += i;
    }
    assert(total_of(by_lane, GANGS * WORKERS * LANES) == 11L * N && sum == N * (N - 1) / 2);
    return __pgi_gangidx();
}

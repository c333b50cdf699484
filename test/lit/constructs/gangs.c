// RUN: %accc -ta=multicore %{warnings} %s -o %t && %t
// RUN: %accc -ta=opencl %{warnings} %s -o %t && %t
// What a program can see of gangs: their number, dimensions, chunks, and the data that each keeps (OpenACC 2.5, 2.9.2).
#include "../Inputs/check.h"

enum { N = 300 };

static void redundant_code(void)
{
    int arrivals = 0, gangs = 0, visits[N] = {0};
#pragma acc parallel num_gangs(5) num_workers(2) vector_length(32) copy(arrivals) reduction(+:gangs)
    {
        gangs++;
#pragma acc atomic
        arrivals++;
#pragma acc loop worker vector
        for (int i = 0; i < N; i++) {
#pragma acc atomic
            visits[i]++;
        }
    }
    EXPECT(arrivals == 5 && gangs == 5);
    EXPECT_EACH(N, visits[i] == 5);
}

static void dimensions(void)
{
    int gangs = 0, visits[7][5][N] = {0};
#pragma acc parallel num_gangs(4, 3, 2) reduction(+:gangs)
    {
        gangs++;
#pragma acc loop gang(dim:3)
        for (int i = 0; i < 7; i++)
#pragma acc loop gang(dim:2)
            for (int j = 0; j < 5; j++)
#pragma acc loop gang(dim:1) vector
                for (int k = 0; k < N; k++)
                    visits[i][j][k]++;
    }
    EXPECT(gangs == 24);
    EXPECT_EACH(7 * 5 * N, visits[i / (5 * N)][i / N % 5][i % N] == 1);
}

static void chunks(int size)
{
    int next = 0, owners[N], again[N];
#pragma acc parallel num_gangs(4) copy(next)
    {
        int me;
#pragma acc atomic capture
        me = next++;
#pragma acc loop gang(static:size)
        for (int i = 0; i < N; i++)
            owners[i] = me;
#pragma acc loop gang(static:size) vector
        for (int i = 0; i < N; i++)
            again[i] = owners[i] == me;
    }
    EXPECT_EACH(N, again[i] && owners[i] == owners[i / size % 4 * size]);
    EXPECT(owners[0] != owners[size]);
}

static void shared_by_lanes(int length)
{
    double fixed[N], large[5000], sized[length], out[20];
#pragma acc parallel loop gang private(fixed, large, sized)
    for (int i = 0; i < 20; i++) {
        int found = -1;
        struct {
            int at[2];
        } single = {{i, 1}};
#pragma acc loop vector
        for (int k = 0; k < N; k++) {
            fixed[k] = large[16 * k] = sized[k] = k + i;
            if (k == 3 * i)
                single.at[1] = k, found = 1;
        }
        fixed[0] = found * 3 * i;
        double sum = 0;
#pragma acc loop vector reduction(+:sum)
        for (int k = 0; k < N; k++)
            sum += fixed[0] + large[16 * (N - 1 - k)] - sized[k] + single.at[1] - single.at[0];
        out[i] = sum;
    }
    EXPECT_EACH(20, out[i] == 5.0 * N * i);
}

int main(void)
{
    redundant_code();
    dimensions();
    chunks(7);
    shared_by_lanes(N + 1);
    return failures;
}

// What a gang, an iteration or a routine keeps for itself.
// REDEFINE: %{flags} = -O2
// RUN: %{run-everywhere}
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>

enum { N = 64, GANGS = 8 };

static int calls;

static int width(void)
{
    calls++;
    return 4;
}

static int twice(int n)
{
    return 2 * n;
}

static void section_bounds(void)
{
    int *t = calloc(8, sizeof *t), sums[8] = {0}, out[N], lower = 2, length = 3, sizes[] = {4};
    t[2] = 7;
#pragma acc parallel loop private(t[0:width()]) reduction(+ : sums[lower++:width()]) copyout(out)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 4; k++)
            t[k] = i + k;
        out[i] = t[3];
        sums[2 + i % 4]++;
    }
    assert(calls == 2 && lower == 3 && out[N - 1] == N + 2 && sums[2] == N / 4 && sums[5] == N / 4);
#pragma acc parallel num_gangs(1) firstprivate(t[--lower:length]) copyout(out[0:1])
    {
        length = lower = 0;
        t[4] = 1;
        out[0] = t[2] + t[4] + length + lower;
    }
    assert(lower == 2 && out[0] == 8 && t[4] == 0);
#pragma acc parallel loop firstprivate(t[0:sizes[0]]) copyout(out)
    for (int i = 0; i < N; i++) {
        t[3] = i;
        out[i] = t[2] + t[3];
    }
    assert(out[N - 1] == 7 + N - 1);
#pragma acc parallel copyout(out)
#pragma acc loop private(t[lower++:twice(length)])
    for (int i = 0; i < N; i++) {
        t[2] = t[7] = i;
        out[i] = t[2] + t[7] + lower;
    }
    assert(out[N - 1] == 2 * N + 1);
#pragma acc kernels copyout(out)
    {
        int grid[2][sizes[0]];
#pragma acc loop independent
        for (int i = 0; i < N; i++)
            out[i] = sizeof grid / sizeof **grid;
    }
    assert(out[N - 1] == 8);
#pragma acc kernels
    {
        __attribute__((unused)) int first = sizes[0], count = sizes[0] - 1;
#pragma acc loop independent reduction(+ : sums[first:count])
        for (int i = 0; i < N; i++)
            sums[4 + i % 2]++;
    }
    assert(sums[5] == N / 4 + N / 2);
    free(t);
}

#pragma acc routine gang
static void pass_on(int *out)
{
    int mine = 0, pair[2] = {0, 0};
#pragma acc loop gang(static : 1)
    for (int i = 0; i < GANGS; i++) {
        mine = 10 * i;
        pair[0] = pair[1] = i;
    }
#pragma acc loop gang(static : 1)
    for (int i = 0; i < GANGS; i++)
        out[i] = mine + pair[i % 2];
}

static void variables_of_gangs(void)
{
    int out[N], seen = 0, sum = 100, found = -1;
    if (acc_get_device_type() == acc_device_host && acc_get_num_devices(acc_device_not_host) == 0)
        return;
#pragma acc parallel num_gangs(GANGS) copyout(out)
    {
        int last;
#pragma acc loop gang(static : 1)
        for (int i = 0; i < N; i++) {
            last = i;
            sum += i;
            if (i == 3)
                found = i;
        }
#pragma acc loop gang(static : 1)
        for (int i = 0; i < N; i++)
            out[i] = 1000 * last + sum + found;
    }
    for (int i = 0; i < N; i++)
        assert(out[i] == 1000 * (N - GANGS + i % GANGS) + 100 + 224 + 8 * (i % GANGS) + (i % GANGS == 3 ? 3 : -1));
#pragma acc parallel loop gang(static : 2) num_gangs(GANGS) firstprivate(seen) copyout(out)
    for (int i = 0; i < N; i++)
        out[i] = seen++;
    for (int i = 0; i < N; i++)
        assert(out[i] == i / (2 * GANGS) * 2 + i % 2);
#pragma acc parallel num_gangs(GANGS) copyout(out[0:GANGS])
    pass_on(out);
    for (int i = 0; i < GANGS; i++)
        assert(out[i] == 11 * i);
}

static void arrays_that_read_themselves(int m)
{
    double out[N], section[4];
#pragma acc parallel loop private(section[0:4]) copyout(out)
    for (int i = 0; i < N; i++) {
        double t[4] = {1, 2, 3, 4}, total = 0;
        struct pair {
            double v[2];
        } pair = {{1, 1}};
        for (int k = 0; k < 4; k++)
            section[k] = 1;
        for (int k = 0; k < m; k++)
            t[3] += t[k];
        for (int k = 0; k < m; k++)
            section[2] += section[k];
        for (int k = 0; k < m; k++) {
            pair.v[1] += 1;
            union {
                struct pair pair;
                double parts[2];
            } const seen = {pair};
            total += seen.pair.v[1];
        }
        out[i] = t[3] + 100 * section[2] + 1000 * total + i;
    }
    assert(out[0] == 14720 && out[N - 1] == 14720 + N - 1);
}

static void arrays_shorter_than_vectors(int three, int four)
{
    unsigned out[8];
#pragma acc parallel loop gang copyout(out)
    for (int half = 0; half < 2; half++) {
#pragma acc loop worker
        for (int i = half; i < 8; i += 2) {
            unsigned t[4] = {i, 1 + i, 2 + i, 3 + i};
            for (int k = 0; k < four; k++) {
                t[3 - k] += t[2];
                t[k] += t[k];
            }
            for (int k = 0; k < three; k++)
                t[k] += k;
            out[i] = t[0] + t[1] + t[2] + t[3];
        }
    }
    assert(out[0] == 35 && out[1] == 53);
}

#pragma acc routine seq
static double large_arrays(int i, int n)
{
    double work[400000], sparse[300000] = {[7] = 2};
    for (int j = 0; j < n; j++)
        work[j] = i + j;
    sparse[i] += 1;
    return work[i * 77 % n] + sparse[7] + sparse[299999];
}

static void routine_storage(int n)
{
    double out[8];
#pragma acc parallel loop copyout(out)
    for (int i = 0; i < 8; i++) {
        double own[1500000] = {1};
        own[i * n] += 1;
        out[i] = large_arrays(i, n) + own[n - 1000] - 1;
    }
    assert(out[3] == 236 && out[7] == 549);
}

static void device_copies(void)
{
    double scratch[N], updated[N], out[N];
    static int probe;
    int is_separate = !acc_is_present(&probe, sizeof probe);
#pragma acc enter data create(scratch, updated)
#pragma acc kernels
    for (int i = 0; i < N; i++)
        scratch[i] = updated[i] = i;
    for (int i = 0; i < N; i++)
        scratch[i] = updated[i] = -1;
#pragma acc parallel loop copyout(out)
    for (int i = 0; i < N; i++)
        out[i] = scratch[i];
#pragma acc exit data delete(scratch) copyout(updated)
    assert(out[9] == (is_separate ? 9 : -1) && updated[9] == out[9]);
}

int main(void)
{
    section_bounds();
    variables_of_gangs();
    arrays_that_read_themselves(4);
    arrays_shorter_than_vectors(3, 4);
    routine_storage(1000);
    device_copies();
}

// OpenMP's atomic constructs hold in regions and in what they call, with OpenMP and without.
// REDEFINE: %{warnings} = -Wall -Wextra -Werror -Wno-unknown-pragmas
// REDEFINE: %{flags} = -mp
// RUN: %{run-everywhere}
// RUN: %accc -ta=multicore %s -o %t && %t
#include <assert.h>

enum { N = 1 << 16, BINS = 4 };

#define ATOMIC _Pragma("omp atomic")

static void count(long *bin)
{
#pragma omp atomic
    ++*bin;
}

static void updates(void)
{
    double sums[BINS] = {0};
    long called[BINS] = {0}, both = 0, total = 0, ordered = 0;
#pragma acc parallel loop copy(sums, called, both, ordered)
    for (int i = 0; i < N; i++) {
#pragma omp atomic update relaxed
        sums[i % BINS] = sums[i % BINS] + 2;
        count(&called[i % BINS]);
#pragma omp atomic
#pragma acc atomic
        both++;
        if (i % 2)
#pragma omp atomic seq_cst, hint(0)
            ordered += 3;
        else
            ATOMIC ordered--;
#pragma omp flush
    }
    assert(sums[1] == 2 * N / BINS && called[2] == N / BINS && both == N && ordered == N);

    /* A scalar in no clause is shared too, and the host's threads still use the function. */
#pragma omp parallel for
#pragma acc kernels loop independent
    for (int i = 0; i < N; i++)
#pragma omp atomic
        total += i;
    assert(total == (long)N * (N - 1) / 2);
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        count(&called[0]);
#pragma omp atomic
        both--;
    }
    assert(called[0] == N + N / BINS && both == 0);
}

static void captures(void)
{
    static int seen[N], again[N];
    int next = 0, other = 0, flag = 0, odd = 0;
#pragma acc parallel loop copy(seen, again, next, other, flag) reduction(+ : odd)
    for (int i = 0; i < N; i++) {
        int mine, value;
#pragma omp atomic capture
        mine = next++;
        seen[mine]++;
#pragma omp atomic update capture acq_rel
        {
            other += 1;
            mine = other;
        }
        again[mine - 1]++;
#pragma omp atomic write release
        flag = 7;
#pragma omp atomic read acquire
        value = flag;
        odd += value != 7;
    }
    for (int i = 0; i < N; i++)
        assert(seen[i] == 1 && again[i] == 1);
    assert(odd == 0);
}

static void comparisons(void)
{
    int largest[BINS] = {0}, owner = -1, winners = 0;
    double least = 1;
#pragma acc parallel loop copy(largest, least, owner) reduction(+ : winners)
    for (int i = 0; i < N; i++) {
        int value = (i * 7919) % N, old;
        double negative = -value;
#pragma omp atomic compare
        if (largest[value % BINS] < value) {
            largest[value % BINS] = value;
        }
#pragma omp atomic compare
        least = negative < least ? negative : least;
#pragma omp atomic compare capture
        {
            old = owner;
            if (owner == -1) {
                owner = i;
            }
        }
        winners += old == -1;
    }
    assert(largest[0] == N - BINS && largest[BINS - 1] == N - 1 && least == 1 - N && winners == 1 && owner >= 0);
}

int main(void)
{
    updates();
    captures();
    comparisons();
    return 0;
}

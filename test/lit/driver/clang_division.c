// clang 19 vectorises these loops wrongly, so accc must keep it from trying.
// RUN: env ACCC_CC=clang %accc -ta=multicore -O2 -march=native %{warnings} %s -o %t && %t
#include "../Inputs/check.h"

enum { N = 300, M = 9 };
static long table[M + 1][N];
static int cells[N * (M + 2)];

__attribute__((noinline)) static long last_value(int n, int m)
{
    long last = 0;
#pragma acc kernels copy(last)
    for (int k = 0; k < n; k++)
        last = cells[k * (m + 2) + (unsigned)k % (m + 1)];
    return last;
}

__attribute__((noinline)) static void from_a_row(int n, unsigned row, int m)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        cells[i] = i % 5 ? table[row % (m + 1)][i] : i;
}

int main(void)
{
    volatile int n = N, m = M, row = 13;
    for (int i = 0; i < N * (M + 2); i++)
        cells[i] = table[i / N % (M + 1)][i % N] = i;
    EXPECT(last_value(n, m) == (N - 1) * (M + 2) + (N - 1) % (M + 1));
    from_a_row(n, row, m);
    EXPECT_EACH(N, cells[i] == (i % 5 ? 3 * N + i : i));
    return failures;
}

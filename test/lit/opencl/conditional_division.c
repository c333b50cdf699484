// LLVM must not vectorise a division that only some iterations make, whether PoCL or the host compiler uses it.
// RUN: %{compare}
// RUN: env ACCC_CC=clang %accc -ta=multicore -O2 -march=native %s -o %t.clang && %t.clang | diff %t.expected -
#include <stdio.h>

enum { N = 300, M = 9 };
static long table[(M + 1) * N], cells[N];

static unsigned wrapped(unsigned row, int m)
{
    row %= m + 1;
    return row;
}

static void show(void)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += cells[i];
    printf("%ld\n", sum);
}

int main(int count, char **arguments)
{
    (void)arguments;
    int n = N * count, m = M * count;
    unsigned row = 13 * count;
    for (int i = 0; i < (M + 1) * N; i++)
        table[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        if (table[i] % 4)
            cells[i] = table[row % (m + 1) * n + i];
    show();
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        if (table[i] % 8)
            cells[i] -= 2 * table[wrapped(row, m) * n + i];
    show();
    return 0;
}

// RUN: %accc -noacc -w -ffp-contract=off %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O2 -march=native -ffp-contract=off -steps=lanes %{warnings} %s -o %t
// RUN: %t | diff %t.expected -
// Rows that are a large power of two apart get narrower strips or none, and each is still solved once.
#include <stdio.h>

enum { ROWS = 75, LONGEST = 1024 };

static double x[ROWS * LONGEST], a[ROWS * LONGEST];

static double solve(int rows, int length)
{
    double total = 0;
#pragma acc parallel loop reduction(+:total)
    for (int i = 0; i < rows; i++) {
        for (int k = 1; k < length; k++)
            x[i * length + k] += a[i * length + k] / (2 + x[i * length + k - 1]);
        total += (int)x[i * length + length - 1];
    }
    return total;
}

int main(void)
{
    for (int i = 0; i < ROWS * LONGEST; i++)
        a[i] = i % 23;
    for (int length = 1; length <= LONGEST; length *= 2)
        printf("%g\n", solve(ROWS, length));
    double hash = 0;
    for (int i = 0; i < ROWS * LONGEST; i++)
        hash = hash / 1.0001 + x[i];
    printf("%a\n", hash);
    return 0;
}

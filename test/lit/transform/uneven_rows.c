// REDEFINE: %{flags} = -O2
// RUN: %{compare}
// RUN: %accc -ta=opencl -O2 -dump=schedule -fsyntax-only %s | FileCheck %s
// Small teams take the typical rows of a batch, and whole warps take the long ones. Each row runs once.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 600000, ITEMS = 1 << 16 };

// CHECK-LABEL: kernel sums_{{[0-9_]+}} on cpu
// CHECK: each work-group divides itself into gangs
unsigned sums(int n, const int *lengths, const unsigned *a, unsigned *y)
{
    unsigned total = 0;
#pragma acc parallel loop present(lengths, a, y) reduction(+:total)
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
#pragma acc loop reduction(+:sum)
        for (int k = 0; k < lengths[i]; k++)
            sum += a[i % 1000 + k];
        y[i] += sum + 1;
        total += sum * i;
    }
    return total;
}

/* Teams take different ways through this body. */
// CHECK-LABEL: kernel twice_{{[0-9_]+}} on cpu
// CHECK: each work-group divides itself into gangs
void twice(int n, const int *lengths, const unsigned *a, unsigned *y)
{
#pragma acc parallel loop present(lengths, a, y)
    for (int i = n - 1; i >= 0; i--) {
        unsigned most = 0, above = 0;
#pragma acc loop reduction(max:most)
        for (int k = 0; k < lengths[i]; k++)
            most = a[i % 1000 + k] > most ? a[i % 1000 + k] : most;
        if (most % 3 == 0)
            continue;
#pragma acc loop reduction(+:above)
        for (int k = 0; k < lengths[i]; k++)
            above += a[i % 1000 + k] > most / 2;
        y[i] += above + 1;
    }
}

/* A finished row leaves a number of another type where its length was. */
// CHECK-LABEL: kernel in_place_{{[0-9_]+}} on cpu
// CHECK: each work-group divides itself into gangs
void in_place(int n, int *cells, const unsigned *a)
{
#pragma acc parallel loop present(cells, a)
    for (int i = 0; i < n; i++) {
        unsigned sum = 0;
#pragma acc loop reduction(+:sum)
        for (int k = 0; k < cells[i]; k++)
            sum += a[i % 1000 + k];
        float *results = (float *)cells;
        results[i] = (float)(sum % 4096);
    }
}

int main(void)
{
    int *lengths = malloc(MOST_ROWS * sizeof *lengths);
    unsigned *a = malloc(ITEMS * sizeof *a), *y = calloc(MOST_ROWS, sizeof *y);
    for (unsigned at = 0; at < ITEMS; at++)
        a[at] = (at + 1) * 2654435761U >> 12;
    static const struct {
        int rows, typical, longest, one_in;
    } cases[] = {{1, 3, 900, 1},        {77, 9, 3000, 5},      {60001, 3, 400, 7},    {150001, 0, 90, 2},
                 {300007, 20, 999, 40}, {599999, 5, 200, 100}, {100003, 70, 2000, 33}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        int n = cases[c].rows;
        for (int i = 0; i < n; i++) {
            unsigned random = a[i % 65521];
            lengths[i] = random % cases[c].one_in ? cases[c].typical + i % 3 - 1 : (int)(random / 8 % cases[c].longest);
        }
        unsigned hash;
#pragma acc data copyin(a[0:ITEMS]) copy(lengths[0:n], y[0:n])
        {
            hash = sums(n, lengths, a, y);
            twice(n, lengths, a, y);
            in_place(n, lengths, a);
        }
        for (int i = 0; i < n; i++) {
            unsigned bits;
            memcpy(&bits, &lengths[i], sizeof bits);
            hash = hash * 31 + y[i] + bits;
        }
        printf("%d rows: %u\n", n, hash);
    }
    free(lengths);
    free(a);
    free(y);
    return 0;
}

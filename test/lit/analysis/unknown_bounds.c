/* Where bounds cannot be inferred, the compiler and then the program name the clause to add. */
// RUN: %accc -ta=multicore:separate -Minfo=accel %s -o %t 2>&1 | FileCheck %s
// RUN: not %t 2>&1 | FileCheck %s --check-prefix=ABSENT
#include "Inputs/data.h"

void gather(int n, const int *place, const double *from, double *to)
{
    // CHECK: implicit present(from) [its bounds are unknown: unless it is present, add copyin(from[0:length])]
    // ABSENT: unknown_bounds.c:[[#@LINE+2]]: error: 'from' {{.*}} not present
    // ABSENT-NEXT: copy(from[0:n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        to[i] = from[place[i]];
}

void rows(int n, double **table)
{
    // CHECK: implicit present(table) {{.*}} add copy(table[0:rows][0:columns])]
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        table[i][0] = 0;
}

/* Nothing says that the subscript takes every value of its type. */
void wrapping(int n, unsigned *counts)
{
    // CHECK: implicit present(counts) [its bounds are unknown
#pragma acc kernels
    for (unsigned i = 2; i < (unsigned)n; i++)
        for (int j = (int)(counts[1] % 10) - 1; j > 0; j -= 3)
            counts[i * 16 + j]++;
}

int main(void)
{
    int place[] = {2, 0, 1};
    gather(3, place, numbers(3), numbers(3));
    return 0;
}

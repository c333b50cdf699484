// -Minfo=split says which loops can be split, and why the others run whole.
// RUN: %accc -ta=opencl,multicore -O2 -Minfo=accel,split -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %accc -ta=opencl -O2 -Minfo=accel,split -c %s -o %t.o 2>&1 | not grep -i split
#include <math.h>
#include <stdio.h>

struct grid {
    double *cells;
    double total;
    int size;
};
static double scale;

#pragma acc routine seq
void elsewhere(double *value);

static double scaled(double value)
{
    return scale * value;
}

static void set_row(double *row, int n)
{
    for (int j = 0; j < n; j++)
        row[j] = sin(j);
}

// CHECK-LABEL: eligible:
void eligible(int n, double (*restrict a)[n], double *restrict b, const int *restrict order, double *restrict c)
{
    double sum = 0;
    // CHECK: Loop can be split between Multicore and OpenCL
#pragma acc parallel loop present(a, b, order) reduction(+ : sum)
    for (int i = n - 2; i > 0; i -= 3)
        for (int j = 0; j < n; j++)
            sum += a[i][j] = b[order[j]] + b[i - 1];
    // CHECK: Loop can be split between Multicore and OpenCL
#pragma acc parallel loop present(b, c)
    for (unsigned i = 0; i != (unsigned)n; i++) {
        set_row(b + (long)i * n, n);
        if (i == 0)
            *c = sum;
    }
}

// CHECK-LABEL: whole:
void whole(int n, double *restrict a, const int *restrict order, const struct grid *grid, struct grid local)
{
    // CHECK: Not split, but runs whole on either device: any iteration may write any part of 'a'
#pragma acc parallel loop present(a, order)
    for (int i = 0; i < n; i++)
        a[order[i]] = i;
    // CHECK: either device: any iteration may write any part of 'a'
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++)
        a[i * 7L % n] = i;
    // CHECK: either device: the parts of 'a' that its outer iterations write lie among each other
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            a[j * n + i] += a[(j - 1) * n + i];
    // CHECK: either device: it has atomic or volatile accesses
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        a[i / 2] += i;
    }
    // CHECK: either device: its outer loop's bounds are read from memory; copy them to variables before the construct
#pragma acc parallel loop present(a, grid)
    for (int i = 0; i < grid->size; i++)
        a[i] = i;
    // CHECK: either device: its outer loop has fewer than ten iterations
#pragma acc parallel loop present(a)
    for (int i = 0; i < 9; i++)
        a[i] = i;
    // CHECK: either device: it reduces 'local.total', a part of a variable
#pragma acc parallel loop present(a) reduction(+ : local.total)
    for (int i = 0; i < n; i++)
        local.total += a[i];
    // CHECK: either device: it is not a single parallel loop nest
#pragma acc serial present(a)
    a[0] = local.total;
}

// CHECK-LABEL: bound:
void bound(int n, double *a, struct grid *grid)
{
    // CHECK: Not split, but runs whole on the OpenCL device: it uses pointers that are stored in memory
#pragma acc parallel loop present(grid)
    for (int i = 0; i < n; i++)
        grid->cells[i] = i;
    // CHECK: OpenCL device: it calls 'elsewhere', which is not defined in this file
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++)
        elsewhere(a + i);
    // CHECK: OpenCL device: it uses 'scale' other than as an argument
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++)
        a[i] = scaled(a[i]);
    // CHECK: OpenCL device: it calls 'printf'
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        printf("%d\n", i);
    // CHECK: OpenCL device: it converts between addresses and integers
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++)
        a[i] = (double)((unsigned long)(a + i) % 64);
}

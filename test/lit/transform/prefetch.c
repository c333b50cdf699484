// RUN: %accc -noacc -w %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O2 -march=native %{warnings} -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t | diff %t.expected -
// Nests that are large enough to prefetch, and the register tiles of stencils and dot products.
#include <stdio.h>

enum { N = 1100, M = 1031 };
static unsigned in[N * M], out[N * M], *rows[N];

static void show(void)
{
    unsigned hash = 0;
    for (int at = 0; at < N * M; at++)
        hash = hash * 31 + out[at];
    printf("%u\n", hash);
}

// CHECK-LABEL: update:
// CHECK: Large arrays are prefetched
static void update(int count)
{
#pragma acc parallel loop
    for (int i = 1; i < count; i++)
        out[i] += in[i] - 3 * in[i - 1];
    show();
}

// CHECK-LABEL: any_radius:
// CHECK: Unrolled and jammed: tiles of 4 x {{[0-9]+}} iterations stay in registers. Large arrays are prefetched
static void any_radius(int n, int m, int radius)
{
#pragma acc parallel loop collapse(2)
    for (int i = radius; i < n - radius; i++)
        for (int j = radius; j < m - radius; j++) {
            unsigned sum = 0;
            for (int k = 1; k <= radius; k++)
                sum += k * (in[(i - k) * m + j] + in[(i + k) * m + j]) + in[i * m + j - k];
            out[i * m + j] += sum;
        }
    show();
}

// The row after the last has no pointer to load.
// CHECK-LABEL: last_row:
// CHECK: cache(rows[i+1][j]) is not prefetched on the CPU
static void last_row(int n)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < M; j++) {
#pragma acc cache(rows[i + 1][j])
            out[i * M + j] += i + 1 < n ? rows[i + 1][j] : 1;
        }
    show();
}

// CHECK-LABEL: dots:
// CHECK: dot products stay in registers
static void dots(int n, int m, int depth)
{
    unsigned total = 0;
#pragma acc parallel loop collapse(2) reduction(+:total)
    for (int i = 0; i < n; i++)
        for (int j = m - 1; j >= 0; j--) {
            unsigned sum = (unsigned)j;
#pragma acc loop reduction(+:sum)
            for (int k = 0; k < depth; k++)
                sum += in[i * depth + k] * in[9999 + j * depth + k];
            out[i * m + j] -= sum;
            total += sum;
        }
    printf("%u ", total);
    show();
}

static void sparse(int count, const int *starts)
{
#pragma acc parallel loop
    for (int row = 0; row < count; row++) {
        unsigned sum = 0;
#pragma acc loop reduction(+:sum)
        for (int item = starts[row]; item < starts[row + 1]; item++)
            sum += in[item] * in[in[item] % N];
        out[row] = sum;
    }
    show();
}

int main(void)
{
    for (int at = 0; at < N * M; at++)
        in[at] = at * 2654435761U >> 7, rows[at / M] = in + at / M * M;
    update(N * M);
    update(100);
    any_radius(N, M, 3);
    any_radius(9, 40, 0);
    last_row(N);
    dots(23, 30, 101);
    dots(8, 9, 3);
    sparse(5, (int[]){0, 0, 31, 63, 166, 9001});
    return 0;
}

// RUN: %accc -noacc -w %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O1 %{warnings} -Minfo %s -o %t.multicore 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: %t.multicore > %t.actual && diff %t.expected %t.actual
// RUN: %accc -ta=opencl -O1 %{warnings} -Minfo %s -o %t.opencl 2>&1 | FileCheck %s
// RUN: %t.opencl > %t.actual && diff %t.expected %t.actual
// A CPU device stages only with this many lanes, and PoCL is then slow to build each kernel.
// RUN: env ACC_OPENCL_LANES=256 %t.opencl star pairs > %t.actual && head -2 %t.expected | diff - %t.actual
// RUN: %if oclgrind %{ env ACC_OPENCL_LANES=256 oclgrind --data-races %t.opencl star 2>&1 | grep -v 'warnings generated' > %t.actual && head -1 %t.expected | diff - %t.actual %}
// Staged arrays give the values that they have in memory, and nothing is read that the loops would not read.
#include <stdio.h>
#include <stdlib.h>

static int *numbers(long count)
{
    int *values = malloc(count * sizeof *values);
    for (long at = 0; at < count; at++)
        values[at] = (int)(at * 7 % 23) - 11;
    return values;
}

static void show(int *values, long count)
{
    unsigned hash = 0;
    for (long at = 0; at < count; at++)
        hash = hash * 31 + (unsigned)values[at];
    printf("%u\n", hash);
    free(values);
}

// CHECK-LABEL: line:
// CHECK: cache(a[i-r:2*r+1]) is staged on OpenCL in local memory
static void line(int n, int r)
{
    int *a = numbers(n), *b = numbers(n);
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:n])
    for (int i = r; i < n - r; i++) {
#pragma acc cache(a[i - r:2 * r + 1])
        int sum = 0;
        for (int k = i - r; k <= i + r; k++)
            sum += a[k] * (k - i + 2);
        b[i] = sum;
    }
    show(b, n);
    free(a);
}

// The corners of the window are outside the data.
// CHECK-LABEL: star:
// CHECK: Staged: in a large nest, blocks of 16 x 64 iterations read 'a' from local memory
// CHECK: cache(a[(i-2)*n+j:4*n+1]) is staged on OpenCL in local memory, 20 x 67 elements at a time
// CHECK: cache(b[i*n+j]) is not staged on OpenCL: no two iterations read the same element
// CPU: cache(a[(i-2)*n+j:4*n+1]) is prefetched on the CPU
static void star(int m, int n)
{
    int *a = numbers(m * n), *b = numbers(m * n);
    long total = 0;
#pragma acc parallel loop collapse(2) copyin(a[0:m * n]) copy(b[0:m * n]) reduction(+:total)
    for (int i = 2; i < m - 2; i++)
        for (int j = 0; j < n; j++) {
#pragma acc cache(a[(i - 2) * n + j:4 * n + 1], b[i * n + j])
            const int *at = a + i * n + j;
            int old = b[i * n + j], divisor = at[-1] * at[-1] + 1;
            total += b[i * n + j] =
                (at[-2 * n] + 3 * at[2 * n] - at[n] + (old > 0 ? at[-n] : *at) + 5 * at[2]) / divisor;
        }
    printf("%ld ", total);
    show(b, m * n);
    free(a);
}

// CHECK-LABEL: square:
// CHECK: cache(a[i-r:2*r+1][j-r:2*r+1]) is staged on OpenCL
static void square(int m, int n, int r)
{
    int(*a)[n] = (void *)numbers(m * n), (*b)[n] = (void *)numbers(m * n), i, j, p, q;
#pragma acc parallel loop copyin(a[0:m]) copy(b[0:m])
    for (i = r; i < m - r; i++)
#pragma acc loop
        for (j = r; j < n - r; j++) {
#pragma acc cache(a[i - r:2 * r + 1][j - r:2 * r + 1])
            int sum = 0;
            for (p = -r; p <= r; p++)
                for (q = -r; q <= r; q++)
                    sum += a[i + p][j - q] * (3 * p + q + 1);
            for (q = 0; q < 2; q++)
                sum -= a[i][j - q * r];
            b[i][j] = sum;
        }
    show(*b, m * n);
    free(a);
}

// CHECK-LABEL: product:
// CHECK: cache(a[i*depth+kk:16]) is staged on OpenCL in local memory, 64 x 8
// CHECK: cache(b[kk*n+j:16*n]) is staged on OpenCL in local memory, 8 x 128
static void product(int m, int n, int depth)
{
    int *a = numbers(m * depth), *b = numbers(depth * n), *c = numbers(m * n);
#pragma acc parallel loop tile(16, 16) copyin(a[0:m * depth], b[0:depth * n]) copy(c[0:m * n])
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int kk = 0; kk < depth; kk += 16) {
#pragma acc cache(a[i * depth + kk:16], b[kk * n + j:16 * n])
                for (int k = kk; k < kk + 16 && k < depth; k++)
                    sum += a[i * depth + k] * b[k * n + j];
            }
            c[i * n + j] += sum;
        }
    show(c, m * n);
    free(a);
    free(b);
}

// CHECK-LABEL: pairs:
// CHECK: cache(x[k]) is staged on OpenCL in local memory, 1 x 256
static void pairs(int n, int others)
{
    int *x = numbers(n + others), *y = numbers(n);
#pragma acc parallel loop copyin(x[0:n + others]) copy(y[0:n])
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int k = 0; k < others; k++) {
#pragma acc cache(x[k])
            sum += abs(x[k] - x[i]) * (k + 1);
        }
        y[i] = sum;
    }
    show(y, n);
    free(x);
}

// No directive is needed for this.
// CHECK-LABEL: transposes:
// CHECK: Staged: in a large nest, blocks of 32 x 32 iterations read 'a' from local memory
static void transposes(size_t planes, size_t m, size_t n)
{
    int *a = numbers(planes * m * n), *b = numbers(planes * m * n);
#pragma acc parallel loop collapse(3) copyin(a[0:planes * m * n]) copy(b[0:planes * m * n])
    for (size_t plane = 0; plane < planes; plane++)
        for (size_t i = 0; i < m; i++)
            for (size_t j = 0; j < n; j++)
                b[(plane * m + i) * n + j] -= a[(plane * n + j) * m + i];
    show(b, planes * m * n);
    free(a);
}

// CHECK-LABEL: declined:
// CHECK: cache(a[i-1:3]) is not staged on OpenCL: it is read under a condition
// CHECK: cache(alias[2*i:2]) is not staged on OpenCL: no two iterations read the same element
static void declined(int n)
{
    int *a = numbers(n), *b = numbers(2 * n), *alias = b;
#pragma acc parallel loop copyin(a[0:n]) copy(b[0:2 * n])
    for (int i = 0; i < n; i++) {
#pragma acc cache(a[i - 1:3], alias[2 * i:2])
        b[2 * i] = (i ? a[i - 1] : 0) + (i + 1 < n ? a[i + 1] : 0);
        b[2 * i + 1] = alias[2 * i] + alias[2 * i + 1];
    }
    show(b, 2 * n);
    free(a);
}

int main(int count, char **arguments)
{
    (void)arguments;
    star(190, 181);
    if (count == 2)
        return 0;
    pairs(33001, 300);
    if (count == 3)
        return 0;
    star(20000, 3);
    for (int r = 0; r < 100; r = 4 * r + 1)
        line(1100001 / (1 + r * r) + 40000, r);
    for (int r = 1; r < 9; r += 3)
        square(280, 283, r);
    product(521, 515, 37);
    pairs(33001, 0);
    transposes(3, 101, 131);
    declined(40001);
    return 0;
}

// The dependence test knows that indices and subscripts may wrap. Every loop here is the compiler's to judge.
// REDEFINE: %{flags} = -O2 -fwrapv
// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo -c %s -o %t.o 2>&1 | FileCheck %s
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 256 };
static unsigned a[N], b[N];

static void show(void)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < N; i++) {
        sum = sum * 31 + a[i];
        a[i] = i;
        b[i] = 3 * i;
    }
    printf("%u\n", sum);
}

// CHECK-LABEL: ordinary:
static void ordinary(size_t n, size_t m, size_t stride, unsigned count)
{
#pragma acc kernels
    {
        // CHECK: [[#@LINE+2]], Loop is parallelizable{{$}}
        // CHECK: [[#@LINE+2]], Loop is parallelizable{{$}}
        for (size_t i = 1; i < n - 1; i++)
            for (size_t j = 0; j < m; j++)
                a[i * m + j] += b[(i - 1) * m + j] + b[(i + 1) * m + j];
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (size_t i = 0; i < n; i += stride)
            a[i] += 1;
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (size_t i = n - 1; i < n; i--)
            a[i] += 2;
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (size_t i = n - 1; i != SIZE_MAX; i--)
            a[2 * i] += a[2 * i + 1];
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (unsigned i = count - 1; i != UINT_MAX; i--)
            a[i] += 3;
        // CHECK: [[#@LINE+1]], Loop is parallelizable if
        for (unsigned i = 0; i < count; i += 3)
            a[i] += a[i + 1] + a[i + 2];
    }
    show();
}

static void wide_subscripts(size_t n, size_t back, size_t stride, size_t start, long step)
{
#pragma acc kernels
    {
        for (size_t i = 1; i < n; i++)
            a[i] += a[i + back];
        for (size_t i = 1; i < n; i++)
            a[i] += a[i + (size_t)-1];
        for (size_t i = 0; i < n; i++)
            a[2 * i * stride] = a[2 * i * stride] * 3 + (unsigned)i;
        for (size_t i = start; i < start + 100; i++)
            a[i - start + n / 64] += a[i - start];
        for (long i = 0; i < 100; i++)
            a[2 * i * step] = a[2 * i * step] * 5 + (unsigned)i;
    }
    show();
}

static void narrow_subscripts(unsigned back, int laps, int far, unsigned char step)
{
#pragma acc kernels
    {
        for (unsigned i = 1; i < N; i++)
            a[i] += a[i + back];
        for (int i = 0; i < laps * N; i++)
            a[(unsigned char)i] = a[(unsigned char)i] * 3 + (unsigned)i;
        for (int i = 0; i < 64; i++)
            a[i * far] = a[i * far] * 7 + (unsigned)i;
        /* The second lap meets the elements that the first one read. */
        for (unsigned char i = 0; i < 254; i += step)
            a[i] = a[i] * 3 + a[i + 1];
        for (unsigned char i = 200; i != 100; i++)
            a[i] += a[(i + 100) % N];
    }
    show();
}

static int limit;

static void shrink(void)
{
    limit--;
}

static void changing_limits(void)
{
    struct {
        int count;
    } list = {N};
    int sizes[] = {N}, i;
    limit = N;
#pragma acc kernels
    {
        for (i = 0; i < limit; i++) {
            a[i] += 1;
            shrink();
        }
        for (int j = 0; j < list.count; j++)
            list.count -= (int)(a[j] += 2) % 2;
        for (int j = 0; j < sizes[0]; j++)
            sizes[j / N] -= (int)(a[j] += 4) % 3;
    }
    printf("%d %d %d\n", i, list.count, sizes[0]);
    show();
}

static void last_values(size_t n, int direction, float bound, const char *end)
{
    size_t i;
    unsigned char c;
    int j;
    unsigned *p, last = 0;
#pragma acc kernels
    {
        for (i = n / 2; i < n; i += (size_t)direction)
            a[i] += last = b[i];
        for (c = 250; c != 10; c += 4)
            a[c] += 1;
        for (j = (int)bound - 50; j < bound; j++)
            a[j - (int)bound + 50] += 1;
    }
    size_t bytes = (size_t)(end - (char *)a);
#pragma acc parallel loop copy(a)
    for (p = a; p < (unsigned *)((char *)a + bytes); p += 3)
        *p += 1;
    printf("%zu %d %d %u\n", i, c, j, last);
    show();
}

int main(void)
{
    show();
    ordinary(12, 20, 5, 200);
    ordinary(12, 20, SIZE_MAX, 0);
    wide_subscripts(100, 0, 1, 0, 1);
    wide_subscripts(100, SIZE_MAX, (size_t)1 << 63, LONG_MAX - 50, LONG_MIN);
    narrow_subscripts(0, 1, 1, 2);
    narrow_subscripts(UINT_MAX, 3, 0, 5);
    changing_limits();
    last_values(100, 1, 70.5F, (char *)a + 52);
    last_values(100, -3, 2e8F, (char *)a + 48);
}

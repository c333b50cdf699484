// REDEFINE: %{flags} = -O2
// RUN: %{compare}
// RUN: %t.reference small > %t.small
// RUN: %if oclgrind %{ env ACC_OPENCL_LANES=16 oclgrind --data-races %t.opencl small 2>&1 | diff %t.small - %}
// RUN: %accc -ta=opencl -O2 -Minfo -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not='is fused'
// RUN: env ACC_NOTIFY=1 %t.opencl small 2>&1 | grep 'function=eliminate' | count 1
// A sequential loop around small nests is one launch, and so are neighbouring nests that can be fused.
#include <stdio.h>

enum { W = 400 };
static unsigned a[W][W], b[W][W], c[W][W];

// CHECK-LABEL: eliminate:
// CHECK: Where the nests inside it are small, OpenCL runs this loop in one gang, with one launch
static void eliminate(int n, int steps)
{
#pragma acc kernels present(a)
    for (int k = 0; k < steps; k++) {
        for (int j = k + 1; j < n; j++)
            a[k][j] ^= a[k][k];
        for (int i = k + 1; i < n; i++)
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
    }
}

// CHECK-LABEL: same_elements:
// CHECK: Loop is fused with the one at line [[#@LINE+5]], which saves a launch
static void same_elements(int n)
{
#pragma acc kernels present(a, b, c)
    {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                b[i][j] += a[i][j];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                c[i][j] ^= b[i][j] * 3;
    }
}

// CHECK-LABEL: other_elements:
static void other_elements(int n)
{
#pragma acc kernels present(a, b, c)
    {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                b[i][j] += a[i][j];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                c[i][j] += b[j][i];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n - 1; j++)
                a[i][j] += c[i][j];
    }
}

static void run(int n)
{
    for (unsigned at = 0; at < W * W; at++)
        a[at / W][at % W] = (at + 1) * 2654435761U >> 12;
#pragma acc data copy(a, b, c)
    {
        eliminate(n, n < 9 ? n : 9);
        same_elements(n);
        other_elements(n);
    }
    unsigned hash = 0;
    for (int at = 0; at < W * W; at++)
        hash = hash * 31 + a[at / W][at % W] + b[at / W][at % W] + c[at / W][at % W];
    printf("%u\n", hash);
}

int main(int count, char **words)
{
    (void)words;
    run(23);
    for (int n = 0; count == 1 && n <= W; n += n < 2 ? 1 : W - 2)
        run(n);
    return 0;
}

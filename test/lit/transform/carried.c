// A reduction's variable passes from one iteration to the next, so no transformation may read it early.
// REDEFINE: %{flags} = -O1
// RUN: %{compare}
// clang takes a SIMD loop's independence on trust more often than gcc does.
// RUN: env ACCC_CC=clang %accc -ta=multicore %s -lm -o %t.clang && %t.clang | diff %t.expected -
#include <math.h>
#include <stdio.h>

enum { N = 260, DEPTH = 40 };
static int a[N + 2][N + 2], b[N + 2][N + 2], out[N][N];

static void stencil_with_bins(int n)
{
    long bins[4] = {0};
#pragma acc parallel loop collapse(2) reduction(+:bins)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            bins[a[i][j] & 3] = bins[a[i][j] & 3] + i;
            out[i][j] = a[i][j] + a[i + 1][j] + a[i + 2][j] + a[i + 1][j + 2];
        }
    }
    printf("%ld %ld %d\n", bins[0], bins[3], out[7][9]);
}

static void column_sums(int n, int depth, long *sums)
{
#pragma acc parallel loop collapse(2) reduction(+:sums[0:N])
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < depth; k++)
                sums[j] += a[i][k] * b[k][j];
    printf("%ld %ld\n", sums[0], sums[n - 1]);
}

static void sum_through_a_variable(int n, int depth)
{
    long total = 0;
#pragma acc parallel loop collapse(2) reduction(+:total)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            long sum = total;
            for (int k = 0; k < depth; k++)
                sum += a[i][k] * b[k][j];
            total = sum;
        }
    }
    printf("%ld\n", total);
}

static void dots_through_a_variable(int n, int depth)
{
    long total = 0;
#pragma acc parallel loop collapse(2) reduction(+:total)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            long sum = total;
#pragma acc loop reduction(+:sum)
            for (int k = 0; k < depth; k++)
                sum += a[i][k] * b[j][k];
            total = sum;
        }
    }
    printf("%ld\n", total);
}

static void sum_of_stores(int n, int depth)
{
    long total = 0;
#pragma acc parallel loop collapse(2) reduction(+:total)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int k = 0; k < depth; k++)
                sum += a[i][k] * b[k][j];
            total += out[i][j] = sum;
        }
    }
    printf("%ld %d\n", total, out[n - 1][n - 2]);
}

static void maximum_of_calls(int n)
{
    double most = 0;
#pragma acc parallel loop reduction(max:most)
    for (int j = 0; j < n; j++)
        if (exp(a[1][j] * 0.01) > most)
            most = exp(a[1][j] * 0.01);
    printf("%.6f\n", most);
}

static void bins_of_calls(int n)
{
    double bins[2] = {0};
#pragma acc parallel loop reduction(+:bins)
    for (int j = 0; j < n; j++)
        if (a[1][j] > 3)
            bins[b[1][j] & 1] += floor(log(a[1][j]) * 8);
    printf("%.1f %.1f\n", bins[0], bins[1]);
}

static void bins_of_products(int n, int depth, long *bins)
{
#pragma acc parallel loop collapse(2) reduction(+:bins[0:N + 1])
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            long sum = 0;
            for (int k = 0; k < depth; k++)
                sum += a[i][k] * b[k][j];
            bins[j] += sum;
            bins[j + 1] += 1;
        }
    }
    printf("%ld %ld %ld\n", bins[0], bins[9], bins[n]);
}

/* A gang runs its iterations in order, so they can share its array. */
static void scratch_of_the_gang(int n, int depth)
{
    int scratch[2];
#pragma acc parallel private(scratch)
#pragma acc loop gang collapse(2)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            scratch[0] = 0;
            scratch[1] = a[i][j];
            for (int k = 0; k < depth; k++)
                scratch[0] += a[i][k] * b[k][j];
            out[i][j] = scratch[0] + scratch[1];
        }
    }
    printf("%d %d\n", out[7][9], out[n - 1][n - 2]);
}

int main(void)
{
    static long sums[N + 1];
    for (int i = 0; i < N + 2; i++) {
        for (int j = 0; j < N + 2; j++) {
            a[i][j] = (i * 31 + j * j * 7) % 997;
            b[i][j] = (i * i + j * 13) % 89;
        }
    }
    stencil_with_bins(N);
    column_sums(N, DEPTH, sums);
    sum_through_a_variable(N, DEPTH);
    dots_through_a_variable(N, DEPTH);
    sum_of_stores(N, DEPTH);
    maximum_of_calls(N);
    bins_of_calls(N);
    bins_of_products(N, DEPTH, sums);
    scratch_of_the_gang(N, DEPTH);
    return 0;
}

/* Dependences are exact for affine subscripts and bounds. */
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

enum { N = 40 };

static void strides(int n, double *a)
{
#pragma acc kernels
    {
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = 0; i < n; i++)
            a[2 * i] = a[2 * i + 3];
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = n - 1; i >= 0; i--)
            a[i] += a[i + n];
        // CHECK: [[#@LINE+1]], Loop carried dependence of 'a' prevents parallelization
        for (int i = 0; i < n; i++)
            a[2 * i] = a[3 * i + 1];
    }
}

static void triangles(int n, double a[N][N])
{
#pragma acc kernels
    {
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++)
                a[i][j] = a[j][i];
        // CHECK: [[#@LINE+1]], Loop carried dependence of 'a' prevents parallelization
        for (int i = 1; i < n; i++)
            // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
            for (int j = 0; j < i; j++)
                a[i][j] -= a[i - 1][j + 1];
    }
}

static int flatten(int k, int j, int i, int ny, int nx)
{
    return (k * ny + j) * nx + i;
}

static void flattened(int nz, int ny, int nx, double *a)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int k = 0; k < nz; k++) {
        // CHECK: #pragma acc loop gang, vector collapse(3)
        for (int j = 0; j < ny; j++) {
            int row = (k * ny + j) * nx;
            for (int i = 0; i < nx; i++)
                a[row + i] = 2 * a[flatten(k, j, i, ny, nx)] + k;
        }
    }
}

static double global_sum;

static void every_other(int n, double *a)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j += 2)
            global_sum += a[i * n + j] = flatten(0, i, j, n, n);
}

static void red_black(int n, double *a)
{
#pragma acc kernels
    for (int colour = 0; colour < 2; colour++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable{{$}}
        for (int i = 1; i < n - 1; i++)
            for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
                a[i * n + j] = a[i * n + j - 1] + a[i * n + j + 1] - a[(i - 1) * n + j] - a[(i + 1) * n + j];
}

static void indirect(int n, double *a, const int *place)
{
#pragma acc kernels copy(a[0:n])
    // CHECK: [[#@LINE+1]], Complex loop carried dependence of 'a' prevents parallelization
    for (int i = 0; i < n; i++)
        a[place[i]] = i;
}

int main(void)
{
    double *a = numbers(N * N);
    int place[N];
    for (int i = 0; i < N; i++)
        place[i] = i * i % N;
    strides(100, a);
    show("strides", a, N * N);
    triangles(N, (double(*)[N])a);
    show("triangles", a, N * N);
    flattened(5, 7, 11, a);
    show("flattened", a, N * N);
    every_other(N, a);
    printf("%g\n", global_sum);
    red_black(N, a);
    show("red and black", a, N * N);
    indirect(N, a, place);
    show("indirect", a, N * N);
    return 0;
}

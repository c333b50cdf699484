/* Temporaries, small arrays and inner indices that are declared outside a loop, with no private clause. */
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

enum { N = 50 };

struct point {
    double x, y;
};

int main(int argc, char **argv)
{
    (void)argv;
    double *a = numbers(N * N), t, window[3], partly[2] = {1, 2}, scratch[N];
    struct point point;
    int i, j, k;
#pragma acc parallel loop copy(a[0:N * N])
    // CHECK: [[#@LINE+2]], Loop is parallelizable
    // CHECK-NEXT: Generating implicit private(j,t,k,window,point)
    for (i = 0; i < N; i++) {
        for (j = 0; j < N; j++) {
            t = a[i * N + j];
            for (k = 0; k < 3; k++)
                window[k] = t + k;
            point.x = window[0] * window[2];
            point.y = window[1];
            a[i * N + j] = point.x - point.y;
        }
    }
    show("private", a, N * N);

    int width = N - argc;
#pragma acc kernels copy(a[0:N * N])
    // CHECK: [[#@LINE+2]], Loop is parallelizable
    // CHECK-NEXT: Generating implicit private(j,scratch)
    for (i = 0; i < N; i++) {
        for (j = 0; j < width; j++)
            scratch[j] = a[i * N + j];
        for (j = 0; j < width; j++)
            a[i * N + j] = scratch[width - 1 - j];
    }
    show("scratch", a, N * N);

#pragma acc kernels copy(a[0:N])
    // CHECK: [[#@LINE+1]], Loop carried dependence of 'partly' prevents parallelization
    for (i = 0; i < N; i++) {
        partly[0] = a[i];
        a[i] = partly[0] + partly[1];
        partly[1] = i;
    }
    show("carried", a, N);
    return 0;
}

// The host may free an array once an async directive has deleted it. In shared memory it must wait for the kernels
// first.
// RUN: %{compare}
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARTS = 40, N = 3000 };

/* As `free` and the next `malloc` may do. */
static void spoil(double *scratch)
{
    memset(scratch, 0, N * sizeof *scratch);
}

int main(void)
{
    static double out[PARTS][N], scratches[PARTS][N];
    double total = 0;
#pragma acc enter data create(out)
    for (int k = 0; k < PARTS; k++) {
        double *scratch = scratches[k];
#pragma acc enter data create(scratch[0:N]) async(1) if (k % 2)
#pragma acc parallel loop async(1) create(scratch[0:N]) present(out) num_gangs(1)
        for (int i = 0; i < N; i++)
            scratch[i] = out[k][i] = i + k;
        if (k % 2) {
#pragma acc parallel loop async(1) present(scratch[0:N], out)
            for (int i = 0; i < N; i++)
                out[k][i] += scratch[N - 1 - i];
#pragma acc exit data delete(scratch[0:N]) async(1)
        }
        spoil(scratch);
    }
#pragma acc wait
#pragma acc exit data copyout(out)
    for (int k = 0; k < PARTS; k++)
        for (int i = 0; i < N; i++)
            total += out[k][i] + scratches[k][i];
    printf("%.0f\n", total);
    return 0;
}

/* Checks that math calls convert their arguments as C prototypes require: float and int promoted, abs signed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define N 40
#define K 7

int main(void)
{
    double got[N][K];
#pragma acc parallel loop copyout(got)
    for (int i = 0; i < N; i++) {
        float f = i + 2.5f;
        got[i][0] = sqrt(f);
        got[i][1] = sqrt(i);
        got[i][2] = pow(f, 3) + pow(2, i % 8);
        got[i][3] = abs(i - 20) - 30;
        got[i][4] = fabs(-f) / 3;
        got[i][5] = fmax(f, 10.1);
        got[i][6] = fabsf(-f) + floorf(i / 2);
    }
    for (int i = 0; i < N; i++) {
        double d = i + 2.5;
        double want[K] = {sqrt(d),
                          sqrt((double)i),
                          d * d * d + (1 << i % 8),
                          (i < 20 ? 20 - i : i - 20) - 30,
                          d / 3,
                          d > 10.1 ? d : 10.1,
                          d + i / 2};
        for (int k = 0; k < K; k++)
            if (!(fabs(got[i][k] - want[k]) <= 1e-12 * (1 + fabs(want[k])))) {
                printf("index %d, call %d: got %.17g expected %.17g\n", i, k, got[i][k], want[k]);
                return 1;
            }
    }
    return 0;
}

// RUN: %{run-everywhere}

/* Checks sum and product reductions on complex variables with values that are exact in floating point. */
#include <complex.h>
#include <stdio.h>
#define N 403

int main(void)
{
    double complex term[N], sum = 1.0 + 2.0 * I;
    float complex turn[N], prod = 2.0f;
    for (int i = 0; i < N; i++) {
        term[i] = i - 2.0 * i * I;
        turn[i] = I;
    }
#pragma acc parallel loop copyin(term, turn) reduction(+:sum) reduction(*:prod)
    for (int i = 0; i < N; i++) {
        sum += term[i];
        prod *= turn[i];
    }
    double tri = N * (N - 1) / 2;
    if (creal(sum) != 1 + tri || cimag(sum) != 2 - 2 * tri) {
        printf("sum: got %g%+gi expected %g%+gi\n", creal(sum), cimag(sum), 1 + tri, 2 - 2 * tri);
        return 1;
    }
    if (crealf(prod) != 0 || cimagf(prod) != -2) {
        printf("product: got %g%+gi expected 0-2i\n", crealf(prod), cimagf(prod));
        return 1;
    }
    return 0;
}

// RUN: %{run-everywhere}

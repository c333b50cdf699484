/* Six kernels, from one that only moves data to ones that only compute, for the roofline in docs/profiling.md.
 *
 *     accc -fast -ta=multicore roofline.c -o roofline && ACC_TIME=1 ACC_ROOFLINE=roofline.svg ./roofline
 *
 * The argument is the side of the square grid; the default suits a CPU, and 12288 a large GPU. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { REPEATS = 10, DEGREE = 15 };

static void triad(long n, double *restrict a, const double *restrict b, const double *restrict c)
{
#pragma acc parallel loop present(a[0:n], b[0:n], c[0:n])
    for (long i = 0; i < n; i++)
        a[i] = b[i] + 0.5 * c[i];
}

static void stencil(long n, double *restrict to, const double *restrict from)
{
#pragma acc parallel loop collapse(2) present(to[0:n * n], from[0:n * n])
    for (long i = 1; i < n - 1; i++)
        for (long j = 1; j < n - 1; j++)
            to[i * n + j] =
                0.25 * (from[(i - 1) * n + j] + from[(i + 1) * n + j] + from[i * n + j - 1] + from[i * n + j + 1]);
}

/* Each store lands in a cache line of its own. */
static void transpose(long n, double *restrict to, const double *restrict from)
{
#pragma acc parallel loop collapse(2) present(to[0:n * n], from[0:n * n])
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            to[j * n + i] = 0.5 * from[i * n + j];
}

static void polynomial(long n, double *restrict y, const double *restrict x)
{
#pragma acc parallel loop present(y[0:n], x[0:n])
    for (long i = 0; i < n; i++) {
        double at = x[i], sum = 1;
        for (int k = 0; k < DEGREE; k++)
            sum = sum * at + 0.5;
        y[i] = sum;
    }
}

static void product(long n, double *restrict c, const double *restrict a, const double *restrict b)
{
#pragma acc parallel loop collapse(2) present(c[0:n * n], a[0:n * n], b[0:n * n])
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
            double sum = 0;
            for (long k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

/* Each of n bodies on a line is pulled by the first `heavy` of them. */
static void gravity(long n, long heavy, double *restrict pull, const double *restrict x)
{
#pragma acc parallel loop present(pull[0:n], x[0:n])
    for (long i = 0; i < n; i++) {
        double sum = 0;
        for (long j = 0; j < heavy; j++) {
            double distance = x[j] - x[i], square = distance * distance + 0.01;
            sum += distance / (square * sqrt(square));
        }
        pull[i] = sum;
    }
}

int main(int argc, char **argv)
{
    long side = argc > 1 ? atol(argv[1]) : 6000, n = side * side;
    double *a = side >= 64 && side <= 1 << 20 ? calloc(3 * (size_t)n, sizeof *a) : NULL;
    if (!a) {
        fprintf(stderr, "usage: %s [SIDE], with a side of at least 64 whose three grids fit in memory\n", argv[0]);
        return 1;
    }
    double *b = a + n, *c = b + n, checksum = 0;
    for (long i = 0; i < n; i++) {
        b[i] = (double)(i % 16) / 16;
        c[i] = (double)(i % 8) / 8;
    }

#pragma acc data copy(a[0:n]) copyin(b[0:n], c[0:n])
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        triad(n, a, b, c);
        transpose(side, a, b);
        polynomial(n, a, b);
        stencil(side, a, c);
        product(side / 8, a, b, c);
        gravity(n / 64, 128, a, b);
    }

    for (long i = 0; i < n; i++)
        checksum += fabs(a[i]);
    printf("checksum %.6g\n", checksum);
    free(a);
    return 0;
}

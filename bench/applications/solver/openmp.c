/* The matrix's rows are too short for `simd` to pay. */
#include "applications.h"

#include <stdlib.h>

static void fill(int n, double *restrict y, double value)
{
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        y[i] = value;
}

static void copy_vector(int n, double *restrict y, const double *restrict x)
{
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        y[i] = x[i];
}

static void axpby(int n, double alpha, const double *restrict x, double beta, double *restrict y)
{
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        y[i] = alpha * x[i] + beta * y[i];
}

static double inner_product(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma omp parallel for simd reduction(+:sum)
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

static void matvec(const struct sparse_matrix *restrict a, const double *restrict x, double *restrict y)
{
    int n = a->rows;
    const int *row_start = a->row_start, *columns = a->columns;
    const double *values = a->values;
#pragma omp parallel for
    for (int row = 0; row < n; row++) {
        double sum = 0;
        for (int item = row_start[row]; item < row_start[row + 1]; item++)
            sum += values[item] * x[columns[item]];
        y[row] = sum;
    }
}

int solver(const struct sparse_matrix *restrict a, double *restrict x, const double *restrict b, double tolerance)
{
    int n = a->rows, iterations = 0;
    double *r = bench_allocate(n * sizeof(double)), *p = bench_allocate(n * sizeof(double));
    double *q = bench_allocate(n * sizeof(double));
    while (bench_repeat()) {
        fill(n, x, 0);
        copy_vector(n, r, b);
        copy_vector(n, p, b);
        double squared = inner_product(n, r, r), goal = tolerance * tolerance * squared;
        for (iterations = 0; iterations < MOST_ITERATIONS && squared > goal; iterations++) {
            matvec(a, p, q);
            double alpha = squared / inner_product(n, p, q), previous = squared;
            axpby(n, alpha, p, 1, x);
            axpby(n, -alpha, q, 1, r);
            squared = inner_product(n, r, r);
            axpby(n, 1, r, squared / previous, p);
        }
    }
    free(r);
    free(p);
    free(q);
    return iterations;
}

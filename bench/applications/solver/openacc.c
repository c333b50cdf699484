#include "applications.h"

#include <stdlib.h>

static void fill(int n, double *y, double value)
{
#pragma acc parallel loop present(y[0:n])
    for (int i = 0; i < n; i++)
        y[i] = value;
}

static void copy_vector(int n, double *y, const double *x)
{
#pragma acc parallel loop present(y[0:n], x[0:n])
    for (int i = 0; i < n; i++)
        y[i] = x[i];
}

static void axpby(int n, double alpha, const double *x, double beta, double *y)
{
#pragma acc parallel loop present(x[0:n], y[0:n])
    for (int i = 0; i < n; i++)
        y[i] = alpha * x[i] + beta * y[i];
}

static double inner_product(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma acc parallel loop reduction(+:sum) present(x[0:n], y[0:n])
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

static void matvec(const struct sparse_matrix *a, const double *x, double *y)
{
    int n = a->rows;
    const int *row_start = a->row_start, *columns = a->columns;
    const double *values = a->values;
#pragma acc parallel loop present(row_start, columns, values, x[0:n], y[0:n])
    for (int row = 0; row < n; row++) {
        double sum = 0;
#pragma acc loop reduction(+:sum)
        for (int item = row_start[row]; item < row_start[row + 1]; item++)
            sum += values[item] * x[columns[item]];
        y[row] = sum;
    }
}

int solver(const struct sparse_matrix *a, double *x, const double *b, double tolerance)
{
    int n = a->rows, iterations = 0;
    double *r = bench_allocate(n * sizeof(double)), *p = bench_allocate(n * sizeof(double));
    double *q = bench_allocate(n * sizeof(double));
#pragma acc data copyin(a->row_start[0:n + 1], a->columns[0:a->row_start[n]], a->values[0:a->row_start[n]])
#pragma acc data copyin(b[0:n]) copyout(x[0:n]) create(r[0:n], p[0:n], q[0:n])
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

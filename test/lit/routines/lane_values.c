// What passes between a routine and the lanes that call it together: globals, structs, complex numbers, pointers and
// reduced sections. The routines are bound, implicit or too large to inline.
// RUN: %{compare}
// RUN: env ACC_OPENCL_LANES=16 %t.opencl | diff %t.expected -
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 4, N = 90 };

struct table {
    const int key;
    double values[100];
};

double scale = 2;
#pragma acc declare copyin(scale)

#pragma acc routine vector
double scaled_in_lanes(int n, const double *row)
{
    double total = 0;
#pragma acc loop vector reduction(+:total)
    for (int j = 0; j < n; j++)
        total += row[j] * scale;
    return total;
}

#pragma acc routine vector bind(scaled_in_lanes)
static double scaled(int n, const double *row)
{
    return n ? row[0] * scale + scaled(n - 1, row + 1) : 0;
}

#pragma acc routine vector
static struct table extended(struct table table, int n, const char *name)
{
    static const int steps[3] = {1, 2, 3};
    double *terms = malloc(n * sizeof *terms);
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        terms[j] = j + steps[j % 3] + name[1];
#pragma acc loop vector
    for (int j = 0; j < 100; j++)
        table.values[j] += terms[n - 1 - j % n];
    free(terms);
    return table;
}

#pragma acc routine vector
static double complex turned(int n, const double *row, double halves[2])
{
    double complex total = 0;
#pragma acc loop vector reduction(+:total) reduction(+:halves[0:2])
    for (int j = 0; j < n; j++) {
        total += row[j] * I;
        halves[j & 1] += row[j];
    }
    return total;
}

static double *second_of_raised(int n, double *row)
{
#pragma acc loop
    for (int j = 0; j < n; j++)
        row[j] += 1;
    return row + 1;
}

int main(void)
{
    double a[ROWS][N], halves[ROWS][2] = {{0}}, results[ROWS];
    for (int i = 0; i < ROWS * N; i++)
        a[i / N][i % N] = i;
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
        struct table table = {i, {1, 2}};
        *second_of_raised(N, a[i]) = 5;
        results[i] = scaled(N, a[i]) + extended(table, N, "xy").values[1] + cimag(turned(N, a[i], halves[i]));
        results[i] += scaled(N, extended(table, 7, "ab").values);
    }
    for (int i = 0; i < ROWS; i++)
        printf("%g %g %g %g\n", results[i], halves[i][0], halves[i][1], a[i][1] + a[i][2]);
}

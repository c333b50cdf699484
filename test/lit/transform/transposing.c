// REDEFINE: %{flags} = -O2
// RUN: export ACC_OPENCL_LANES=256
// RUN: %{compare}
// RUN: env -u ACC_OPENCL_LANES %t.opencl | diff %t.expected -
// RUN: %accc -ta=opencl -gpu=managed -O2 %s -o %t.managed && %t.managed | diff %t.expected -
// RUN: %accc -ta=opencl -O2 -Minfo -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=Transposed
// Which rows and records go through local memory unasked. All values are exact in floating point.
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 300, LENGTH = 45, RECORDS = 4200, SIZE = 8 * RECORDS };

// CHECK-LABEL: line_solves:
// CHECK: Transposed: in a large nest, 32 work-items move chunks of 16 iterations of their rows in 'a', 'work', 'x'
static void line_solves(int rows, int n, double *x, const double *a, double *work)
{
#pragma acc parallel loop copy(x[0:SIZE]) copyin(a[0:SIZE]) private(work[0:n])
    for (int row = 0; row < rows; row++) {
        work[0] = 1;
        for (int i = 1; i < n; i++) {
            work[i] = a[row * n + i] - work[i - 1];
            x[row * n + i] += x[row * n + i - 1];
        }
        for (int i = n - 2; i >= 0; i--)
            x[row * n + i] -= work[i] + x[row * n + i + 1];
    }
}

// CHECK-LABEL: row_tables:
// CHECK: Transposed: in a large nest, 32 work-items move chunks of 32 iterations of their rows in 'x'
static void row_tables(int rows, int n, double **x)
{
#pragma acc parallel loop copy(x[0:rows][0:n])
    for (int row = 0; row < rows; row++)
        for (int i = 1; i < n; i++)
            x[row][i] += x[row][i - 1];
}

struct mesh {
    int rows, length;
    double *x;
};

// CHECK-LABEL: sizes_in_memory:
// CHECK: Transposed: in a large nest, 32 work-items move chunks
static void sizes_in_memory(struct mesh *mesh)
{
#pragma acc parallel loop copyin(mesh[0:1]) copy(mesh->x[0:SIZE])
    for (int row = 0; row < mesh->rows; row++)
        for (int i = 1; i < mesh->length; i++)
            mesh->x[row * mesh->length + i] -= mesh->x[row * mesh->length + i - 1];
}

// CHECK-LABEL: planes:
// CHECK: Transposed: in a large nest, 32 work-items move chunks of 32 iterations of their rows in 'x'
static void planes(int n, double x[n][n][n])
{
#pragma acc parallel loop collapse(2) copy(x[0:n])
    for (int k = 1; k < n - 1; k++)
        for (int j = 1; j < n - 1; j++)
            for (int i = 1; i < n; i++)
                x[k][j][i] -= x[k][j][i - 1];
}

struct particle {
    double place[3], speed[3];
    int kind, hits;
    double mass;
};

// CHECK-LABEL: particles:
// CHECK: Transposed: in a large nest, 64 work-items move their records in 'p' through
static void particles(int n, struct particle *p)
{
#pragma acc parallel loop copy(p[0:n])
    for (int i = 0; i < n; i++) {
        p[i].place[0] += p[i].speed[0] * p[i].kind;
        p[i].place[1] += p[i].speed[1];
        p[i].place[2] += p[i].speed[2];
        p[i].hits++;
    }
}

/* Neighbouring work-items are on neighbouring elements already. */
static void columns(int rows, int n, double *x)
{
#pragma acc parallel loop copy(x[0:SIZE])
    for (int column = 0; column < rows; column++)
        for (int i = 1; i < n; i++)
            x[i * rows + column] += x[(i - 1) * rows + column];
}

static void few_rows(int n, double *x)
{
#pragma acc parallel loop copy(x[0:SIZE])
    for (int row = 0; row < 8; row++)
        for (int i = 1; i < n; i++)
            x[row * n + i] += x[row * n + i - 1];
}

static void print_sum(const double *x, int count)
{
    double sum = 0;
    for (int at = 0; at < count; at++)
        sum += x[at] * (at % 17 + 1);
    printf("%.1f\n", sum);
}

int main(void)
{
    double *x = malloc(SIZE * sizeof *x), *a = malloc(SIZE * sizeof *a), *work = malloc(LENGTH * sizeof *work);
    double **table = malloc(ROWS * sizeof *table);
    struct particle *p = malloc(RECORDS * sizeof *p);
    for (int at = 0; at < SIZE; at++) {
        x[at] = at % 7 - 3;
        a[at] = at % 5;
    }
    line_solves(ROWS, LENGTH, x, a, work);
    line_solves(20, LENGTH, x, a, work);
    sizes_in_memory(&(struct mesh){ROWS, LENGTH, x});
    sizes_in_memory(&(struct mesh){ROWS, 3, x});
    planes(29, (void *)x);
    columns(ROWS, 3, x);
    few_rows(5, x);
    print_sum(x, SIZE);

    for (int row = 0; row < ROWS; row++)
        table[row] = a + row * 7 % ROWS * LENGTH;
    row_tables(ROWS, LENGTH, table);
    print_sum(a, SIZE);

    for (int i = 0; i < RECORDS; i++)
        p[i] = (struct particle){{i, 1, 2}, {3, i % 9, i % 4}, i % 3, i, 5};
    particles(RECORDS, p);
    for (int i = 0; i < RECORDS; i++)
        x[i] = p[i].place[0] + 2 * p[i].place[1] + 3 * p[i].place[2] + p[i].speed[1] + p[i].hits + p[i].mass;
    print_sum(x, RECORDS);
    return 0;
}

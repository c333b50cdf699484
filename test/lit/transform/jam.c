// RUN: %{compare}
// RUN: %accc -ta=multicore,opencl -march=x86-64-v4 -Minfo -c %s -o %t.o 2>&1 | FileCheck %s
// Iterations that go through their inner loops together compute what they would alone, at every edge.
#include <stdio.h>
#include <stdlib.h>

static void show(const double *values, long count)
{
    unsigned long hash = 0;
    for (long at = 0; at < count; at++)
        hash = hash * 31 + (unsigned long)(long)values[at];
    printf("%lu\n", hash);
}

// CHECK-LABEL: product:
// CHECK: Unrolled and jammed: tiles of 6 x 32 iterations
// CHECK: each work-item keeps 8 x 4 iterations
static void product(int rows, int columns, int depth, double *c, const double *a, const double *b)
{
    double total = 0;
#pragma acc parallel loop copyin(a[0:rows * depth], b[0:depth * columns]) copy(c[0:rows * columns]) reduction(+:total)
    for (int i = 0; i < rows; i++)
        for (int j = columns - 1; j >= 0; j--) {
            int at = i * columns + j;
            double sum = c[at];
            for (int k = 0; k < depth; k++)
                sum += a[i * depth + k] * b[k * columns + j];
            c[at] = sum;
            total += sum;
        }
    printf("%.0f ", total);
    show(c, (long)rows * columns);
}

// CHECK-LABEL: in_memory:
// CHECK: has packed operands
// CHECK: 'c[i*columns+j]' is kept in a register through the loop
static void in_memory(int rows, int columns, int depth, double *c, const double *a, const double *b)
{
    int i, j, k, at;
#pragma acc parallel loop collapse(2) copyin(a[0:rows * depth], b[0:depth * columns]) copy(c[0:rows * columns])
    for (i = 0; i < rows; i++)
        for (j = 0; j < columns; j++) {
            c[i * columns + j] *= 2;
            for (k = 0; k < depth; k++) {
                at = k * columns + j;
                c[i * columns + j] -= a[i * depth + k] * b[at];
            }
        }
    show(c, (long)rows * columns);
}

// CHECK-LABEL: by_rows:
// CHECK: has packed operands
static void by_rows(int rows, int columns, int depth, double *restrict c, const double *restrict a, const double *b)
{
#pragma acc parallel loop copyin(a[0:rows * depth], b[0:depth * columns]) copy(c[0:rows * columns])
    for (int i = 0; i < rows; i++) {
#pragma acc loop
        for (int j = 0; j < columns; j++)
            c[i * columns + j] *= -1;
        for (int k = 0; k < depth; k++) {
            double factor = a[i * depth + k];
#pragma acc loop
            for (int j = 0; j < columns; j++)
                c[i * columns + j] += factor * b[k * columns + j];
        }
    }
    show(c, (long)rows * columns);
}

// CHECK-LABEL: recurrence:
// CHECK: #pragma acc loop gang, vector
static void recurrence(int rows, int columns, double *c)
{
#pragma acc parallel loop copy(c[0:rows * columns])
    for (long j = 0; j < columns; j++) {
        double carried = 0;
        int sign = 1;
        for (int i = 1; i < rows; i++) {
            sign = -sign;
            if (i % 3)
                carried = c[(i - 1) * columns + j] > 50 ? 0 : carried + sign;
            c[i * columns + j] = carried + (c[(i - 1) * columns + j] > 0);
        }
    }
    show(c, (long)rows * columns);
}

// CHECK-LABEL: escapes:
// CHECK: #pragma acc loop gang, vector
static void escapes(int count, double *out)
{
#pragma acc parallel loop copyout(out[0:count])
    for (int i = 0; i < count; i++) {
        long value = i + 1;
        int steps, peak = 0;
        for (steps = 0; steps < 40 + i % 7 && value != 1; steps++) {
            value = value % 2 ? 3 * value + 1 : value / 2;
            if (value > 5000) {
                peak = -steps;
                break;
            }
            peak += value > 100;
        }
        int left = i % 9;
        while (left-- > 2)
            value += left;
        out[i] = (double)(value * 1000 + steps) * 100 + peak + left;
    }
    show(out, count);
}

/* At a tile's ragged edge, an iteration that was run twice would make an address of what it stored the first time. */
static void consume(int rows, int columns, int depth, double *c, const double *a, const double *b)
{
#pragma acc data copyin(a[0:rows * depth], b[0:depth * columns]) copy(c[0:rows * columns])
#pragma acc parallel loop collapse(2) vector_length(128)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            long row = (long)c[i * columns + j];
            double sum = 0;
            c[i * columns + j] = 1e12;
            for (int k = 0; k < depth; k++)
                sum += a[i * depth + k] * b[k * columns + j] + a[row * depth + k];
            c[i * columns + j] += sum;
        }
    show(c, (long)rows * columns);
}

/* With one iteration, nothing says that the arrays are apart. */
static void overlapping(int count, double *c, const double *a)
{
#pragma acc parallel loop copy(c[0:20])
    for (int i = 0; i < count; i++) {
#pragma acc loop seq
        for (int k = 0; k < 10; k++)
            c[i] += a[k];
    }
    show(c, 20);
}

int main(void)
{
    static const int sizes[][3] = {{1, 1, 1}, {13, 77, 9}, {12, 64, 0}, {0, 5, 5}, {1027, 1031, 3}};
    enum { MOST = 1027 * 1031 };
    double *a = malloc(MOST * sizeof *a), *b = malloc(MOST * sizeof *b), *c = malloc(MOST * sizeof *c);
    for (int at = 0; at < MOST; at++)
        a[at] = at % 7 - 2, b[at] = at % 11 - 4, c[at] = at % 5 + 1;
    overlapping(1, c, c);
    for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        product(sizes[i][0], sizes[i][1], sizes[i][2], c, a, b);
        in_memory(sizes[i][0], sizes[i][1], sizes[i][2], c, a, b);
        by_rows(sizes[i][0], sizes[i][1], sizes[i][2], c, a, b);
        recurrence(sizes[i][0], sizes[i][1], c);
        escapes(sizes[i][1], c);
    }
    for (int at = 0; at < MOST; at++)
        c[at] = at % 5;
    consume(1027, 1031, 3, c, a, b);
    return 0;
}

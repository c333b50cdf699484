// RUN: %accc -noacc -w %s -o %t.reference -lm && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O2 -march=native -Wall -Wextra -Werror -Minfo %s -o %t -lm 2>&1 | FileCheck %s
// RUN: env ACC_NUM_CORES=3 %t | diff %t.expected -
// RUN: env ACC_NUM_CORES=2 ACC_FUSION=always %t | diff %t.expected -
// Gangs share the inner loop of a nest that has a few long iterations. The sums are exact in any order.
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { ROWS = 70, LENGTH = 40003, FIXED = 32784 };
static double data[ROWS * LENGTH], results[ROWS];

// CHECK-LABEL: down_columns:
// CHECK: Gangs share this loop too
static void down_columns(int rows, int n)
{
#pragma acc parallel loop
    for (int i = 0; i < rows; i++) {
        double sum = i;
#pragma acc loop reduction(+:sum)
        for (int j = 0; j < n; j++)
            sum += data[j * rows + i] * data[j];
        results[i] = sum;
    }
}

// CHECK-LABEL: fixed_length:
// CHECK: Gangs share this loop too
static void fixed_length(int rows)
{
#pragma acc parallel loop
    for (int i = 0; i < rows; i++) {
        double least = NAN;
#pragma acc loop reduction(min:least)
        for (int j = 0; j < FIXED; j++)
            least = fmin(least, data[i * FIXED + j] - j);
        results[i] = least;
    }
}

// CHECK-LABEL: with_no_clause:
// CHECK: Gangs share this loop too
static void with_no_clause(int rows, int n)
{
#pragma acc kernels
    for (int i = 0; i < rows; i++) {
        double sum = i ? 0 : -DBL_MAX, most = -1;
        for (int j = 0; j < n; j++) {
            sum += data[i * n + j];
            if (data[i * n + j] * 0 > most)
                most = data[i * n + j] * 0;
        }
        results[i] = copysign(sum, most);
    }
}

// CHECK-LABEL: in_a_chain:
// CHECK: Gangs share this loop too
static void in_a_chain(int rows, int n)
{
    for (int step = 0; step < 2; step++) {
#pragma acc parallel loop
        for (int i = 0; i < rows; i++) {
            double sum = 0;
#pragma acc loop reduction(+:sum)
            for (int j = 0; j < n; j++)
                sum += data[i * LENGTH + j];
            results[i] += sum;
        }
#pragma acc parallel loop
        for (int i = 0; i < rows; i++)
            results[i] *= 2;
    }
}

/* One thread would have to run the second loop of every row. */
// CHECK-LABEL: two_loops:
// CHECK-NOT: Gangs share this loop too
static void two_loops(int rows, int n)
{
#pragma acc parallel loop
    for (int i = 0; i < rows; i++) {
        double sum = 0;
#pragma acc loop reduction(+:sum)
        for (int j = 0; j < n; j++)
            sum += data[i * n + j];
#pragma acc loop
        for (int j = 0; j < n; j++)
            data[i * n + j] += sum > 0;
    }
}

static void show(int rows)
{
    for (int i = 0; i < rows; i++)
        printf("%.17g\n", results[i]);
}

int main(void)
{
    static const int sizes[][2] = {{0, LENGTH}, {1, LENGTH}, {5, LENGTH}, {12, LENGTH}, {5, 0}, {ROWS, 100}};
    for (int i = 0; i < ROWS * LENGTH; i++)
        data[i] = i % 1013 - 500;
    for (int k = 0; k < 6; k++) {
        int rows = sizes[k][0], n = sizes[k][1];
        down_columns(rows, n);
        show(rows);
        fixed_length(rows);
        show(rows);
        with_no_clause(rows, n);
        show(rows);
        two_loops(rows, n);
        in_a_chain(rows, n);
        show(rows);
    }
    /* The total of the pieces overflows, though the sequential sum does not. */
    data[0] = data[5000] = DBL_MAX;
    with_no_clause(1, LENGTH);
    show(1);
    return 0;
}

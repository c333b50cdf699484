/* A kernels construct is a sequence of kernels, with its time loop and scalar code kept in order. */
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

#include <math.h>

enum { N = 500 };

/* The host may not work on copies of these. */
static void through_pointers(double *a)
{
    int value = 3, limit = 1, *to_value = &value, *to_limit = &limit;
#pragma acc kernels
    {
        value = 5;
        *to_limit += 2;
        for (int step = 0; step < limit; step++)
            for (int i = 0; i < N; i++)
                a[i] += *to_value;
    }
    printf("%d %d\n", value, limit);
}

int main(void)
{
    double *a = numbers(N), *b = numbers(N), change = 1e9, last = 0;
    int i = -1, steps = 0, found = -1, has_negative = 0;
#pragma acc kernels copy(a[0:N], b[0:N])
    {
        while (change > 20 && steps < 50) {
            change = 0;
            // CHECK: [[#@LINE+1]], Loop is parallelizable
            for (i = 1; i < N - 1; i++) {
                last = floor((a[i - 1] + a[i] + a[i + 1]) / 3);
                change = fmax(change, fabs(last - a[i]));
                b[i] = last;
            }
            // CHECK: [[#@LINE+1]], Generating Multicore code for one thread
            b[0] = b[1] + steps++;
            // CHECK: [[#@LINE+1]], Loop is parallelizable
            for (i = 0; i < N; i += 1)
                a[i] = b[i];
        }
        // CHECK: [[#@LINE+1]], Scalar last value needed after loop for 'found'
        for (int j = 0; j < N; j++)
            if (a[j] > 22)
                found = j;
        // CHECK: [[#@LINE+1]], Loop is parallelizable
        for (int j = 0; j < N; j++)
            if (a[j] < 0)
                has_negative = 1;
    }
    through_pointers(a);
    show("a", a, N);
    printf("%d %d %d %d %g %g\n", i, steps, found, has_negative, change, last);
    return 0;
}

/* The report for the usual Jacobi iteration, line by line but for the transformations. */
// RUN: %accc -ta=multicore:separate -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --strict-whitespace
#include <math.h>

static double mean(double a, double b)
{
    return (a + b) / 2;
}

double smooth(int n, double *restrict a, double *restrict b)
{
    double error = 0, t;
#pragma acc data copy(a[0:n]) create(b[0:n])
    {
#pragma acc parallel loop
        for (int i = 1; i < n - 1; i++) {
            t = mean(a[i - 1], a[i + 1]);
            error = fmax(error, fabs(t - a[i]));
            b[i] = t;
        }
#pragma acc kernels
        for (int step = 0; step < n; step++)
            for (int i = 1; i < n - 1; i++)
                a[i] += b[i];
#pragma acc update self(b[1:2])
    }
    return error;
}

// CHECK:{{^}}mean:
// CHECK-NEXT:{{^}}      6, Generating implicit acc routine seq
// CHECK-NEXT:{{^}}         Generating Multicore code
// CHECK-NEXT:{{^}}smooth:
// CHECK-NEXT:{{^}}     13, Generating copy(a[0:n]) [if not already present]
// CHECK-NEXT:{{^}}         Generating create(b[0:n]) [if not already present]
// CHECK-NEXT:{{^}}     15, Generating implicit copy(error) [if not already present]
// CHECK-NEXT:{{^}}         Generating implicit firstprivate(n)
// CHECK-NEXT:{{^}}     16, Loop is parallelizable
// CHECK-NEXT:{{^}}         Generating implicit private(t)
// CHECK-NEXT:{{^}}         Generating Multicore code
// CHECK-NEXT:{{^}}         16, #pragma acc loop gang, vector
// CHECK-NEXT:{{^}}             Generating implicit reduction(max:error)
// CHECK:{{^}}     22, Loop carried dependence of 'a' prevents parallelization:
// CHECK-NEXT:{{^}}         Loop runs on the host and launches the kernels inside it; no data moves
// CHECK-NEXT:{{^}}     23, Loop is parallelizable
// CHECK-NEXT:{{^}}         Generating Multicore code
// CHECK-NEXT:{{^}}         23, #pragma acc loop gang, vector
// CHECK:{{^}}     25, Generating update self(b[1:2])

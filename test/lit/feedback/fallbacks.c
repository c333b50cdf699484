/* Code that runs on one thread says what it is for, unless that is really the fate of the loop at its line. */
// RUN: %accc -acc -O2 -Minfo -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not="one thread" --implicit-check-not=fallback
// RUN: %accc -ta=multicore -O2 -Minfo -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=TILED

struct pair {
    int n;
    double *to, *from;
};

/* The test reads the device's memory, so it is a kernel too. */
// CHECK-LABEL: members:
// CHECK: Loop is parallelizable if its arrays do not overlap, which is tested at run time
// CHECK-NEXT: Generating Multicore and OpenCL code{{$}}
// CHECK: Generating a sequential fallback, which runs only if the run-time test fails
void members(struct pair *pair)
{
#pragma acc kernels present(pair)
    for (int i = 0; i < pair->n; i++)
        pair->to[i] = pair->from[i] + 1;
}

// CHECK-LABEL: inner:
// CHECK: Generating a fallback with the tested loops sequential, which runs only if the run-time test fails
void inner(int n, double *a, double *b)
{
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i * n + j] = b[i * n + j];
}

// CHECK-LABEL: between:
void between(int n, double *restrict a, double *restrict b)
{
#pragma acc kernels copy(a[ : n], b[ : n])
    {
        for (int i = 1; i < n; i++)
            a[i] = b[i];
        // CHECK: [[#@LINE+1]], Generating Multicore and OpenCL code for one thread, for what lies outside the parallel loops
        b[0] = a[n - 1];
    }
}

/* Only the CPU can run this in wavefronts. */
// CHECK-LABEL: in_place:
// CHECK: Hint: this construct has no parallel loop, so it runs on one thread
// CHECK: Generating Multicore and OpenCL code for one thread{{$}}
// TILED-LABEL: in_place:
// TILED-NEXT: Loop nest is tiled
// TILED-NEXT: As written: Loop carried dependence of 'a' {{.*}} at line {{[0-9]+$}}
// TILED-NEXT: Generating Multicore code{{$}}
// TILED-NOT: one thread
// TILED: Generating a sequential fallback, which runs only if the run-time test fails
// TILED-NOT: one thread
// TILED-LABEL: paths:
void in_place(int steps, int n, double a[n][n])
{
#pragma acc kernels
    for (int t = 0; t < steps; t++)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i + 1][j] + a[i][j + 1]) / 4;
}

/* The loop over i is cut in three, and its inner loop has one verdict all the same. */
// CHECK-LABEL: paths:
// CHECK: for one thread, for what lies outside the parallel loops
// CHECK: The loop over 'i' is parallel on either side of one iteration
// CHECK: Generating Multicore and OpenCL code{{$}}
// CHECK-NOT: Generating Multicore
// CHECK: Generating a sequential fallback
// CHECK-NEXT: As written: Complex loop carried dependence of 'p'
// CHECK-NOT: dependence
void paths(int n, double p[n][n])
{
#pragma acc kernels
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                p[i][j] = p[i][j] < p[i][k] + p[k][j] ? p[i][j] : p[i][k] + p[k][j];
}

// RUN: %accc -ta=multicore,opencl -O2 -steps=reschedule -dump=schedule -fsyntax-only %s | FileCheck %s
// RUN: %accc -ta=multicore -O2 -Minfo -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=WARNING
// The step gives its reason for leaving a nest alone.

// CHECK-LABEL: kernel scattered_{{[0-9_]+}} on cpu
// CHECK: refused: reschedule: an array that it changes
// CHECK-LABEL: kernel scattered_{{[0-9_]+}} on opencl
// CHECK: refused: reschedule: its tiles are for a processor's caches
void scattered(int n, double *restrict a, const int *restrict where)
{
#pragma acc parallel loop present(a, where)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[where[i * n + j]] += 1;
}

// CHECK-LABEL: kernel ragged_{{[0-9_]+}} on cpu
// CHECK: refused: reschedule: its bounds or conditions are not affine
void ragged(int n, double *restrict a, const int *restrict lengths)
{
#pragma acc parallel loop present(a, lengths)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < lengths[i]; j++)
            a[i * n + j] += 1;
}

// CHECK-LABEL: kernel early_exit_{{[0-9_]+}} on cpu
// CHECK: refused: reschedule: it has a jump
void early_exit(int n, double *a)
{
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (++a[i * n + j] > 5)
                break;
}

// Tiling keeps the warning about a construct that other compilers may run in another order.
// WARNING: warning: this loop and the one at line [[@LINE+8]] use
// WARNING-NOT: warning
// WARNING: in diamonds
void unordered(int n, int steps, double *restrict a, double *restrict b)
{
#pragma acc parallel present(a, b)
    for (int t = 0; t < steps; t++) {
#pragma acc loop
        for (int i = 1; i < n; i++)
            b[i] = a[i - 1] + a[i + 1];
#pragma acc loop
        for (int i = 1; i < n; i++)
            a[i] = b[i];
    }
}

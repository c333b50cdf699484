static inline int at(int row, int column, int n)
{
    return row * n + column;
}

void add_columns(int n, const double *restrict a, double *restrict sums)
{
#pragma acc parallel loop vector_length(128) present(a, sums)
    for (int j = 0; j < n; j++) {
        double *sum = sums + j;
#pragma acc loop seq
        for (int i = 0; i < n; i++)
            *sum += a[at(i, j, n)];
    }
}

// The example that docs/architecture.md follows. Its lines must stay where they are.
// DEFINE: %{translate} = %accc -ta=multicore,opencl -gpu=literal -O2 -march=x86-64-v3 -fsyntax-only %s
// RUN: head -15 %s > %t.source && grep -A14 '^static inline int at' %S/../../../docs/architecture.md | diff %t.source -
// RUN: %{translate} -dump=locals | FileCheck %s
// CHECK: *sum += a[i * n + j];
// RUN: %{translate} -dump=schedule > %t.schedule
// RUN: grep -A7 '^kernel add_columns_9_1 on cpu' %S/../../../docs/architecture.md | diff %t.schedule -

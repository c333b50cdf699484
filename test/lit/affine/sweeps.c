// RUN: %accc -noacc -O1 -w %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O2 -march=native %{warnings} -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %S/Inputs/compare.sh %t %t.expected
// A sequential outer loop is distributed or tiled where that brings parallel work outside it.
#include "Inputs/arrays.h"

// CHECK-LABEL: both_products:
// CHECK: Distributed into 2 loops
// CHECK: Tiled along 'j'{{$}}
static void both_products(ARRAYS)
{
    USED;
#pragma acc kernels present(a, b, c)
    for (int i = 0; i < n; i++) {
        b[i] = 0;
        for (int j = 0; j < m; j++) {
            c[j] = c[j] * 3 + AT(a, i, j);
            b[i] = b[i] * 5 + AT(a, i, j);
        }
    }
}

// The rows' statement needs each value that the columns' has on the way.
// CHECK-LABEL: cycle:
// CHECK-NOT: Distributed
static void cycle(ARRAYS)
{
    USED;
#pragma acc kernels present(a, b, c)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            c[j] = c[j] * 3 + AT(a, i, j);
            b[i] = b[i] * 5 + c[j];
        }
}

// The bounds and the condition need scalars that no statement names, but for the one that sets them.
// CHECK-LABEL: scalars_in_headers:
static void scalars_in_headers(ARRAYS)
{
    USED;
    int length, is_on;
#pragma acc kernels present(a, b, c)
    for (int i = 0; i < n; i++) {
        length = i + 1;
        for (int j = 0; j < length; j++)
            b[i] += AT(a, i, j);
        for (int j = 0; j < length; j++)
            c[j] += AT(a, i, j) * b[i];
    }
#pragma acc kernels present(a, b, c)
    for (int i = 0; i < n; i++) {
        int first = i;
        first++;
        is_on = i - 5;
        for (int j = first; j < m; j++)
            b[i] += AT(a, i, j);
        if (is_on > 0)
            for (int j = 0; j < m; j++)
                c[j] += AT(a, i, j) * b[i];
    }
}

// CHECK-LABEL: down_the_columns:
// CHECK: Tiled along 'j'{{$}}
static void down_the_columns(ARRAYS)
{
    USED;
#pragma acc kernels present(a, b)
    for (int i = n - 1; i > 0; i--)
        for (int j = 0; j < m; j++)
            AT(a, i - 1, j) -= AT(a, i, j) * AT(b, i, j);
}

// CHECK-LABEL: own_element:
// CHECK: The loop over 'j' is parallel on either side of one iteration
static void own_element(ARRAYS)
{
    USED;
#pragma acc parallel loop present(a)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            AT(a, i, j) = AT(a, i, j) * 3 + AT(a, i, d);
}

// Each step has one row that the others read.
// CHECK-LABEL: pivot_row:
// CHECK: The loop over 'i' is parallel on either side of one iteration
// CHECK: The loop over 'j' is parallel on either side of one iteration
static void pivot_row(ARRAYS)
{
    USED;
    unsigned(*x)[W] = (void *)a;
#pragma acc kernels present(x)
    for (int k = 0; k < d; k++)
        for (int i = n - 1; i >= 0; i--)
            for (int j = 0; j < m; j++)
                x[i][j] = x[i][j] * 3 + (x[i][k] ^ x[k][j]);
}

int main(void)
{
    run(both_products);
    run(cycle);
    run(scalars_in_headers);
    run(down_the_columns);
    run(own_element);
    run(pivot_row);
    return 0;
}

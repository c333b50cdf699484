// RUN: %accc -noacc -O1 -w %s -o %t.reference && %t.reference > %t.expected
// RUN: %accc -ta=multicore -O2 -march=native %{warnings} -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %S/Inputs/compare.sh %t %t.expected
// RUN: %accc -ta=multicore:separate -O1 --optimize=0 %s -o %t.separate && %t.separate | diff %t.expected -
// Whatever has the shape of a matrix product runs from packed operands, and each result takes its updates in order.
#include "Inputs/arrays.h"

// CHECK-LABEL: scaled:
// CHECK: Tiled along 'i', 'j'; the product over 'k' has packed operands
static void scaled(ARRAYS)
{
#pragma acc kernels present(a, b, c)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            AT(c, i, j) *= 5;
            for (int k = 0; k < d; k++)
                AT(c, i, j) = AT(c, i, j) * 3 + 7 * AT(a, i, k) * AT(b, k, j);
        }
}

// CHECK-LABEL: mirrored_triangle:
// CHECK: Tiled along 'i', 'j'; the product over 'k' has packed operands
static void mirrored_triangle(ARRAYS)
{
    USED;
#pragma acc kernels present(a, c)
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) {
            unsigned sum = 0;
            for (int k = 0; k < d; k++)
                sum += AT(a, i, k) * AT(a, j, k);
            AT(c, i, j) = sum;
            AT(c, j, i) = AT(c, i, j);
        }
}

// CHECK-LABEL: batches_in_place:
// CHECK: Tiled along 'r', 'i'; the product over 'k' has packed operands
static void batches_in_place(ARRAYS)
{
    USED;
    unsigned(*in)[W / 4][W] = (void *)a, (*sum)[W / 4][W] = (void *)c;
#pragma acc kernels present(in, sum, b)
    for (int r = 0; r < 3; r++)
        for (int i = 0; i < n / 4; i++) {
            for (int j = 0; j < m; j++) {
                sum[r][i][j] = 0;
                for (int k = 0; k < m; k++)
                    sum[r][i][j] += in[r][i][k] * AT(b, k, j);
            }
            for (int j = 0; j < m; j++)
                in[r][i][j] = sum[r][i][j];
        }
}

// CHECK-LABEL: factorization:
// CHECK: Loop nest is tiled
// CHECK: Tiled along 'i', 'j', with the tiles in wavefronts; the product over 'k' has packed operands
static void factorization(ARRAYS)
{
    USED;
#pragma acc kernels present(a)
    for (int k = 0; k < n; k++) {
        for (int j = k + 1; j < n; j++)
            AT(a, k, j) /= AT(a, k, k) % 7 + 1;
        for (int i = k + 1; i < n; i++)
            for (int j = k + 1; j < n; j++)
                AT(a, i, j) -= AT(a, i, k) * AT(a, k, j);
    }
}

// The accumulator is narrower than its operands.
// CHECK-LABEL: bytes:
// CHECK: has packed operands
static void bytes(ARRAYS)
{
    unsigned char *out = (unsigned char *)c;
#pragma acc kernels present(a, b, out)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            unsigned char sum = 1;
            for (int k = 0; k < d; k++)
                sum = sum * 3 + (AT(a, i, k) ^ AT(b, k, j));
            AT(out, i, j) = sum;
        }
}

int main(void)
{
    run(scaled);
    run(mirrored_triangle);
    run(batches_in_place);
    run(factorization);
    run(bytes);
    return 0;
}

// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo -fsyntax-only %s 2>&1 | FileCheck %s
// The guard of an inner loop compares pointers that are members, and covers what is loaded just before the loop. Each
// nest also runs on arrays that overlap within a row, where the guard must fail.
#include <stdio.h>

enum { N = 24 };

struct matrix {
    int size;
    unsigned *data;
};

static unsigned storage[3 * N * N];

// CHECK-LABEL: members:
// CHECK: the product over 'k' has packed operands
// CHECK: Loop is parallelizable if
static void members(unsigned *a, unsigned *b, unsigned *c, int n)
{
    struct matrix left = {n, a}, right = {n, b}, result = {n, c};
#pragma acc parallel loop copyin(left, right, result) copy(left.data[0:n * n], right.data[0:n * n], result.data[0:n * n])
    for (int i = 0; i < result.size; i++)
        for (int j = 0; j < result.size; j++) {
            unsigned sum = 0;
            for (int k = 0; k < left.size; k++)
                sum += left.data[i * left.size + k] * right.data[k * right.size + j];
            result.data[i * result.size + j] = sum;
        }
}

// CHECK-LABEL: factor:
// CHECK: the product over 'k' has packed operands
static void factor(unsigned *a, unsigned *b, unsigned *c, int n)
{
#pragma acc parallel loop present(a, b, c)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++) {
            unsigned scale = a[i * n + k];
            for (int j = 0; j < n; j++)
                c[i * n + j] += scale * b[k * n + j];
        }
}

int main(void)
{
    void (*const nests[])(unsigned *, unsigned *, unsigned *, int) = {members, factor};
    unsigned *a = storage, *b = a + (long)N * N, *c = b + (long)N * N;
    for (int round = 0; round < 4; round++) {
        unsigned hash = 0;
        for (int at = 0; at < 3 * N * N; at++)
            storage[at] = (at + 1) * 2654435761U >> 20;
#pragma acc data copy(storage)
        nests[round / 2](round % 2 ? c : a, b, c, N);
        for (int at = 0; at < 3 * N * N; at++)
            hash = hash * 31 + storage[at];
        printf("%u\n", hash);
    }
    return 0;
}

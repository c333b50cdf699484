// RUN: %{compare}
// RUN: %accc -ta=opencl -Minfo -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %accc -acc %s -o %t.split && env ACC_SPLIT=3 %t.split | diff %t.expected -
// CHECK: cache(cells[0][0][0][l-1:3]) is staged on OpenCL in local memory
// Canonical loops of every index type and direction, under each construct and loop clause.
#include <limits.h>
#include <stdio.h>

#define TRY(type, start, condition, step)                                                          \
    do {                                                                                           \
        unsigned long count = 0, sum = 0;                                                          \
        _Pragma("acc parallel loop reduction(+:count, sum)") for (type i = start; condition; step) \
        {                                                                                          \
            count++;                                                                               \
            sum += (unsigned long)i;                                                               \
        }                                                                                          \
        printf("%lu %lu\n", count, sum);                                                           \
    } while (0)

static void indices(int three)
{
    TRY(signed char, -128, i < 127, i++);
    TRY(unsigned short, 65535, i >= 9, i -= three);
    TRY(int, INT_MAX - 1000, i < INT_MAX, ++i);
    TRY(int, INT_MIN, i <= INT_MAX - 70000000, i += 70000000);
    TRY(unsigned, 4000000000U, 17 < i, i = i - 3999999983U);
    TRY(long, 1L << 40, i > -(1L << 40), i += -(1L << 33));
    TRY(unsigned long, ULONG_MAX - 50, i != ULONG_MAX, i++);
    TRY(int, 0, i < three * 2.5, i++);
    TRY(int, three, i < 0, i++);

    int cells[50] = {0};
#pragma acc parallel loop copy(cells)
    for (int *at = cells + 49; at > cells; at -= 2)
        *at = (int)(at - cells);
    printf("%d %d %d\n", cells[1], cells[2], cells[49]);
}

static void nests(int n)
{
    static int cells[5][6][7][40];
#pragma acc data copy(cells)
    {
#pragma acc parallel loop collapse(4)
        for (int i = 0; i < 5; i++)
            for (int j = 5; j >= 0; j--)
                for (long k = 0; k < 7; k += 2)
                    for (int l = 1; l < n; l++)
                        cells[i][j][k][l] = i + 2 * j + 3 * (int)k + l;
#pragma acc kernels loop tile(*, 4) independent
        for (int k = 0; k < 7; k++)
            for (int l = 0; l < n; l++)
                cells[1][2][k][l] *= 3;
#pragma acc serial loop gang vector
        for (int l = 1; l < n; l++)
            cells[4][5][6][l] += 1;
#pragma acc parallel loop auto
        for (int l = 1; l < n; l++)
            cells[0][0][0][l] += cells[0][0][0][l - 1];
#pragma acc parallel loop device_type(opencl) vector_length(64) gang vector device_type(*) gang
        for (int l = 1; l < n - 1; l++) {
#pragma acc cache(readonly: cells[0][0][0][l - 1:3])
            cells[3][0][1][l] = cells[0][0][0][l - 1] + cells[0][0][0][l + 1];
        }
#pragma acc parallel loop seq
        for (int i = 1; i < 5; i++)
#pragma acc loop vector
            for (int l = 0; l < n; l++)
                cells[i][1][0][l] += cells[i - 1][1][0][n - 1 - l];
    }
    unsigned hash = 0;
    for (unsigned at = 0; at < sizeof cells / sizeof(int); at++)
        hash = hash * 31 + (unsigned)cells[at / 1680][at / 280 % 6][at / 40 % 7][at % 40];
    printf("%u\n", hash);
}

int main(void)
{
    indices(3);
    nests(37);
    return 0;
}

// RUN: %{compare}
// RUN: %accc -ta=multicore,opencl -Minfo -c %s -o %t.o 2>&1 | FileCheck %s
// Tiled nests visit each iteration once.
#include <stdio.h>
#include <stdlib.h>

static void show(const int *values, long count, long total)
{
    unsigned hash = 0;
    for (long at = 0; at < count; at++)
        hash = hash * 31 + (unsigned)values[at];
    printf("%u %ld\n", hash, total);
}

// CHECK-LABEL: transpose:
// CHECK: Tiled 8 x 16 for the cache
// CHECK: Tiled: work-groups are 16 iterations wide
static void transpose(int rows, int columns, int *out, const int *in)
{
    long total = 0;
#pragma acc parallel loop tile(16, 8) copy(out[0:rows * columns]) copyin(in[0:rows * columns]) reduction(+:total)
    for (int i = rows - 1; i >= 0; i--)
        for (int j = 1; j < columns; j++) {
            if (j % 10 == 3)
                continue;
            total += out[i * columns + j] += in[j * rows + i];
        }
    show(out, (long)rows * columns, total);
}

// CHECK-LABEL: stencil:
// CHECK: large planes are swept 32 rows at a time
static void stencil(int planes, int rows, int columns, int (*out)[rows][columns], int (*in)[rows][columns])
{
    long total = 0;
#pragma acc parallel loop collapse(3) copy(out[0:planes]) copyin(in[0:planes]) reduction(+:total)
    for (int z = 1; z < planes - 1; z++)
        for (int y = 1; y < rows - 1; y++)
            for (int x = 1; x < columns - 1; x++)
                total += out[z][y][x] += in[z - 1][y][x] + in[z + 1][y][x] + in[z][y - 1][x] - in[z][y + 1][x] +
                                         in[z][y][x - 1] - in[z][y][x + 1];
    show(out[0][0], (long)planes * rows * columns, total);
}

int main(void)
{
    static const int sizes[][3] = {{3, 3, 3}, {2, 9, 9}, {40, 35, 21}, {5, 203, 181}, {4, 600000, 3}};
    enum { MOST = 4 * 600000 * 3 };
    int *in = malloc(MOST * sizeof *in), *out = calloc(MOST, sizeof *out);
    for (int at = 0; at < MOST; at++)
        in[at] = at % 101;
    for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        transpose(sizes[i][1], sizes[i][2], out, in);
        stencil(sizes[i][0], sizes[i][1], sizes[i][2], (void *)out, (void *)in);
    }

    /* More rows than one command can have. */
#pragma acc parallel loop collapse(2) vector_length(32) copy(out[0:MOST])
    for (int i = 0; i < MOST / 33; i++)
        for (int j = 0; j < 33; j++)
            out[i * 33 + j] += j;
    show(out, MOST, 0);
    return 0;
}

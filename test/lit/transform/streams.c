// RUN: %accc -ta=multicore -Minfo %s -o %t.any 2>&1 | FileCheck %s
// RUN: %accc -ta=multicore %{warnings} -march=native %s -o %t && %t && %t.any
// Streaming stores write what plain ones do, whatever the alignment. The caches are taken to be tiny.
#include "../Inputs/check.h"

#include <math.h>

long accc_cache_bytes(void)
{
    return 1000;
}

enum { N = 3000, ROW = 600 };
static double in[N + 8], out[N + 8];
static float narrow[N + 8];

// CHECK-LABEL: two_streams:
// CHECK: Stores bypass the cache
static void two_streams(int count, double *restrict first, float *restrict second)
{
#pragma acc parallel loop
    for (int i = 1; i < count; i++) {
        int at = i - 1;
        first[at] = 2 * in[i];
        second[i] = (float)(first[at] + 1);
    }
}

// CHECK-LABEL: with_maximum:
// CHECK: Stores bypass the cache
static double with_maximum(int shift)
{
    double largest = 0;
#pragma acc parallel loop collapse(2) reduction(max:largest)
    for (int i = 0; i < N / ROW; i++)
        for (int j = 1; j < ROW; j++) {
            out[i * ROW + j + shift] = -in[i * ROW + j];
            largest = fmax(largest, fabs(out[i * ROW + j + shift]));
        }
    return largest;
}

// CHECK-LABEL: may_overlap:
// CHECK: Stores bypass the cache
static void may_overlap(double *first, const double *same)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        first[i] = 5;
        narrow[i] += (float)same[i];
    }
}

// The strips at a row's ends overlap, and must not store twice where the loop works in place.
// CHECK-LABEL: in_place:
// CHECK: Stores bypass the cache when the arrays are larger than it. Large arrays are prefetched
static void in_place(int count, float *to, const float *from)
{
#pragma acc parallel loop
    for (int i = 0; i < count; i++)
        to[i] = 2 * from[i] + 1;
}

// CHECK-LABEL: transposed:
// CHECK: Stores bypass the cache when the arrays are larger than it. Tiled 256 x 32 for the cache
static void transposed(int rows, int columns, double *to)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            to[i * columns + j] = in[j * rows + i];
}

/* With the store's read gone, the loads would rather have the other loop innermost. */
// CHECK-LABEL: from_rows:
// CHECK: Stores bypass the cache
static long from_rows(int rows, int columns, float **from, int *to)
{
    long bits = 0;
#pragma acc parallel loop collapse(2) reduction(|:bits)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            to[i * columns + j] = (int)(from[j][i] + from[j][i]);
            bits |= to[i * columns + j];
        }
    return bits;
}

/* `restrict` says nothing of the store before its block. */
static void inner_restrict(int count, float *restrict to)
{
#pragma acc parallel loop
    for (int i = 0; i < count; i++) {
        to[i] = (float)i;
        {
            float *restrict same = to;
            same[i] *= 2;
        }
    }
}

int main(void)
{
    for (int shift = 0; shift < 8; shift++) {
        for (int i = 0; i < N + 8; i++)
            in[i] = i, out[i] = narrow[i] = 0;
        two_streams(N - 70 * shift, out + shift, narrow + shift / 2);
        EXPECT_EACH(N, out[i + shift] == (i + 1 < N - 70 * shift ? 2 * (i + 1) : 0));
        EXPECT_EACH(N, narrow[i + shift / 2] == (i && i < N - 70 * shift ? 2 * i + 1 : 0));
        EXPECT(with_maximum(shift) == N - 1);
        EXPECT_EACH(N, i % ROW ? out[i + shift] == -i : out[i + shift] >= 0);

        for (int i = 0; i < N + 8; i++)
            narrow[i] = (float)i, out[i] = -1;
        in_place(N - shift, narrow + shift / 2, narrow + shift / 2);
        EXPECT_EACH(N + 8, narrow[i] == (i >= shift / 2 && i < N - shift + shift / 2 ? 2 * i + 1 : i));
        int columns = 257 + 5 * shift;
        transposed(9, columns, out + shift);
        EXPECT_EACH(N, out[i + shift] == (i < 9 * columns ? i % columns * 9 + i / columns : -1));
    }
    static float *rows[ROW];
    static int whole[ROW * ROW];
    for (int i = 0; i < N; i++)
        narrow[i] = (float)i, rows[i % ROW] = narrow + i % ROW * 3;
    EXPECT(from_rows(ROW, ROW, rows, whole) == 8190);
    EXPECT_EACH(ROW * ROW, whole[i] == 2 * (i % ROW * 3 + i / ROW));
    inner_restrict(N, narrow);
    EXPECT_EACH(N, narrow[i] == 2 * i);
    narrow[9] = 0;
    may_overlap(out, out);
    EXPECT(narrow[9] == 5);
    return failures;
}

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
// CHECK-NOT: Stores bypass
static void may_overlap(double *first, const double *same)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        first[i] = 5;
        narrow[i] += (float)same[i];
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
    }
    narrow[9] = 0;
    may_overlap(out, out);
    EXPECT(narrow[9] == 5);
    return failures;
}

// RUN: %accc -ta=multicore -O2 -march=native -steps=lanes %{warnings} %s -o %t && %t
// RUN: %accc -ta=multicore -O2 -march=x86-64-v4 -steps=lanes %{warnings} -c %s -o %t.o
// Lanes change size in kernels and in routines, and find the elements of a struct that is both packed and aligned.
#include "../Inputs/check.h"

enum { N = 1000 };

#pragma pack(push, 4)
struct __attribute__((aligned(16))) cell {
    float value;
};
#pragma pack(pop)

static struct cell cells[N];
static float narrow[N];
static double wide[N], of_unsigned[N], rounded[N];
static short signed_shorts[N];
static unsigned short unsigned_shorts[N];
static long of_shorts[N];

#pragma acc routine vector
static void quarter(int n, double *restrict out, const float *restrict in)
{
#pragma acc loop vector
    for (int i = 0; i < n; i++)
        out[i] = (float)(in[i] / 8.0) * 2.0;
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        signed_shorts[i] = (short)(61 * i - 30000);
        unsigned_shorts[i] = (unsigned short)(65 * i);
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        of_unsigned[i] = i * 2654435761U;
        rounded[i] = (float)(i / 3.0);
        of_shorts[i] = (long)signed_shorts[i] * (unsigned)unsigned_shorts[i];
        cells[i].value = narrow[i] = (float)(i / 2.0);
    }
#pragma acc parallel loop gang
    for (int i = 0; i < 2; i++)
        quarter(N / 2, wide + N / 2 * i, narrow + N / 2 * i);
    EXPECT_EACH(N, of_unsigned[i] == (unsigned)i * 2654435761U);
    EXPECT_EACH(N, rounded[i] == (float)(i / 3.0));
    EXPECT_EACH(N, of_shorts[i] == (61 * i - 30000) * 65 * i);
    EXPECT_EACH(N, cells[i].value == i / 2.0);
    EXPECT_EACH(N, wide[i] == i / 8.0);
    return failures;
}

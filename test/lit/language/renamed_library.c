// RUN: %accc -ta=multicore -O2 -fno-builtin %{warnings} %s -o %t -lm && %t
// RUN: not %accc -ta=opencl -O2 -fno-builtin -w %s -o %t.opencl -lm 2>&1 | FileCheck %s
// A name of libm's that the program gives to another function is not replaced by a vector or OpenCL version.
// CHECK: calls '{{sin|cbrt|tanh|erf}}', which has no OpenCL code
#include "../Inputs/check.h"

enum { N = 999 };

#pragma acc routine seq
double shifted(double x)
{
    return x + 100;
}

#pragma redefine_extname cbrt shifted
double cbrt(double);
double sin(double) __asm__("shifted");
double tanh(double) __attribute__((alias("shifted")));
#pragma weak erf = shifted
double erf(double);

int main(void)
{
    static double sums[N];
#define ADD(function) _Pragma("acc parallel loop") for (int i = 0; i < N; i++) sums[i] += function(i)
    ADD(sin);
    ADD(cbrt);
    ADD(tanh);
    ADD(erf);
    EXPECT_EACH(N, sums[i] == 4 * (i + 100));
    return failures;
}

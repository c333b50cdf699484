// A large routine with many callers stays a call on OpenCL, and a small one may be inlined.
// RUN: %{compare}
// RUN: rm -rf %t.kept && mkdir %t.kept && %accc -ta=opencl -keep -c %s -o %t.kept/large.o
// RUN: FileCheck %s --input-file=%t.kept/large.acc.cl
// CHECK-DAG: {{^}}__attribute__((noinline)) static uint r_scramble(
// CHECK-DAG: {{^}}static uint r_mix(
#include <stdio.h>

#define FOUR(code) code code code code
#define SIXTEEN(code) FOUR(FOUR(code))

#pragma acc routine seq
unsigned mix(unsigned x)
{
    return (x ^ x >> 7) * 31 + 1;
}

#pragma acc routine seq
unsigned scramble(unsigned x)
{
    SIXTEEN(SIXTEEN(x = mix(x);))
    return x;
}

int main(void)
{
    unsigned x = 1;
#pragma acc serial copy(x)
    {
        SIXTEEN(x = scramble(x);)
    }
    printf("%u\n", x);
    return 0;
}

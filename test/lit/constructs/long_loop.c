// RUN: %accc -O2 -ta=multicore %s -o %t && %t
// RUN: %accc -O2 -ta=opencl %s -o %t && %t
// More than 2^32 iterations.
#include "../Inputs/check.h"

int main(void)
{
    long count = (1L << 32) + 1000, sum = 0;
#pragma acc parallel loop gang num_gangs(8) reduction(+:sum)
    for (long i = 0; i < count; i++)
        sum += i >> 32;
    EXPECT(sum == 1000);
    return failures;
}

// An array whose size only the device knows is on the device's heap. One that does not fit stops the program.
// RUN: %accc -ta=opencl %{warnings} %s -o %t
// RUN: export ACC_OPENCL_HEAP=1M
// RUN: %t 10 10 10 && env ACC_OPENCL_LANES=16 %t 10 10 10
// RUN: not %t 1000000 10 10 2>&1 | FileCheck %s -DLINE=24
// RUN: not %t 10 1000000 10 2>&1 | FileCheck %s -DLINE=27
// RUN: not %t 10 10 1000000 2>&1 | FileCheck %s -DLINE=37
// RUN: not env ACC_OPENCL_LANES=16 %t 10 1000000 10 2>&1 | FileCheck %s -DLINE=27
// CHECK: full_heap.c:[[LINE]]: error: the device heap has no room for an array of 4000000 bytes; ACC_OPENCL_HEAP sets
#include <stdlib.h>

static int last_of(int length)
{
    int counts[length];
    for (int i = 0; i < length; i++)
        counts[i] = i;
    return counts[length - 1];
}

int main(int argc, char **argv)
{
    int lengths[3] = {atoi(argv[1]), atoi(argv[2]), atoi(argv[argc - 1])}, sum = 0;

#pragma acc parallel loop copyin(lengths) reduction(+ : sum)
    for (int i = 0; i < 8; i++)
        sum += last_of(lengths[0]);
#pragma acc parallel loop gang copyin(lengths) reduction(+ : sum)
    for (int i = 0; i < 8; i++) {
        int length = lengths[1 + i / 8];
        int shared[length];
#pragma acc loop vector
        for (int j = 0; j < length; j++)
            shared[j] = j;
        sum += shared[length - 1];
    }

#pragma acc parallel loop copyin(lengths) reduction(+ : sum)
    for (int i = 0; i < 8; i++) {
        int length = lengths[2 + i / 8];
        int own[length];
        own[0] = 0;
#pragma acc loop seq
        for (int j = 1; j < length; j++)
            own[j] = own[j - 1] + 1;
        sum += own[length - 1];
    }
    return sum != 3 * 8 * 9;
}

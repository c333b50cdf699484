// RUN: %accc -ta=opencl %s -o %t
// RUN: %t
// RUN: not --crash %t fail
#include <assert.h>

int main(int argc, char **argv)
{
    (void)argv;
#pragma acc serial
    assert(argc % 2 == 1);
    return 0;
}

// -Mflushz reaches the pool's threads as well as the host's, and nothing else flushes.
// RUN: %accc -ta=multicore -fast %s -o %t && %t | FileCheck %s --check-prefix=KEPT
// RUN: %accc -ta=multicore -Mflushz -Mdaz -Werror -c %s -o %t.o && %accc -ta=multicore -Mflushz -Mdaz %t.o -o %t
// RUN: %t | FileCheck %s --check-prefix=FLUSHED
// KEPT: {{^}}0 zeros
// FLUSHED: 100000 zeros
#include <float.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    int zeros = 0;
#pragma acc parallel loop reduction(+ : zeros)
    for (int i = 0; i < 100000; i++)
        zeros += FLT_MIN / (float)(argc + 1 + i % 4) == 0;
    printf("%d zeros\n", zeros);
    return 0;
}

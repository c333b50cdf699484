/* Math calls in a file with regions leave errno alone, unless -Kieee is given. */
// RUN: %accc -ta=multicore -Kieee %s -o %t && %t | FileCheck %s --check-prefix=SET
// RUN: %accc -ta=multicore %s -o %t && %t | FileCheck %s --check-prefix=UNSET
// SET: EDOM 1
// UNSET: EDOM 0
#include <errno.h>
#include <math.h>
#include <stdio.h>

int main(void)
{
    double value = 1;
#pragma acc serial copy(value)
    value = -value;
    errno = 0;
    volatile double root = sqrt(value);
    printf("EDOM %d, root %g\n", errno == EDOM, root);
    return 0;
}

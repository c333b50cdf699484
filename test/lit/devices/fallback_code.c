/* A program that is built for a GPU alone says, once, that it will be slow on the CPU's cores. */
// RUN: %accc -ta=tesla %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: env ACC_DEVICE_TYPE=multicore %t select 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: env ACC_DEVICE_TYPE=host %t select 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: libacc: warning: {{.*}}fallback_code.c was compiled for a GPU but not for multicore
// CHECK-NEXT: note: compile it with -acc=gpu,multicore

// RUN: env ACC_DEVICE_TYPE=host %t 2>&1 | count 0
// RUN: %accc -acc=gpu,multicore %s -o %t && env ACC_DEVICE_TYPE=multicore %t select 2>&1 | count 0
#include <openacc.h>

int main(int count, char **arguments)
{
    int sum = 0;
    for (int round = 0; round < 2; round++) {
        if (count > 1 && arguments[1][0] == 's')
            acc_set_device_type(acc_device_multicore);
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < 10; i++)
            sum += i;
    }
    return sum != 90;
}

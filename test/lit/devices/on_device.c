// acc_on_device (section 3.2.15). The pool runs on the host's CPU, so it is both the host and the multicore device.
// RUN: %accc -ta=opencl,multicore %{warnings} %s -o %t
// RUN: env ACC_DEVICE_TYPE=host %t | FileCheck %s --check-prefix=HOST
// RUN: env ACC_DEVICE_TYPE=multicore %t | FileCheck %s --check-prefix=POOL
// RUN: env ACC_DEVICE_TYPE=opencl %t | FileCheck %s --check-prefix=OPENCL
// RUN: %accc -ta=opencl,multicore -acc=check %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore %t | FileCheck %s --check-prefix=POOL
// RUN: env ACC_DEVICE_TYPE=opencl %t | FileCheck %s --check-prefix=OPENCL
// HOST: host 1, not_host 0, multicore 0, opencl 0
// POOL: host 1, not_host 0, multicore 1, opencl 0
// OPENCL: host 0, not_host 1, multicore 0, opencl 1
#include <openacc.h>
#include <stdio.h>

int main(void)
{
    const acc_device_t types[] = {acc_device_host, acc_device_not_host, acc_device_multicore, acc_device_opencl};
    int answers[4];
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
        answers[i] = acc_on_device(types[i]);
    printf("host %d, not_host %d, multicore %d, opencl %d\n", answers[0], answers[1], answers[2], answers[3]);
    return !acc_on_device(acc_device_host) || acc_on_device(acc_device_multicore);
}

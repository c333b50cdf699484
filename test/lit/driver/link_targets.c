/* A program that only calls the API gets its device from the link line. */
// RUN: %accc -ta=multicore %s -o %t && %t | FileCheck %s --check-prefix=MULTICORE
// RUN: %accc -ta=opencl %s -o %t && %t | FileCheck %s --check-prefix=OPENCL
// RUN: %accc -ta=host %s -o %t && %t | FileCheck %s --check-prefix=HOST
// MULTICORE: host 0 multicore 1 opencl 0
// OPENCL: host 0 multicore 0 opencl 1
// HOST: host 1 multicore 0 opencl 0
#include <accel.h>
#include <accelmath.h>
#include <stdio.h>

int main(void)
{
    acc_device_t type = acc_get_device();
    printf("host %d multicore %d opencl %d\n", type == acc_device_host, type == acc_device_multicore,
           type == acc_device_opencl);
    return 0;
}

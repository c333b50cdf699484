// The heap follows the regions from one device to another. PoCL can be made to show two devices.
// RUN: %accc -ta=tesla:managed %{warnings} %s -o %t && env POCL_DEVICES='basic basic' %t
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>

enum { COUNT = 100000, ROUNDS = 4 };

int main(void)
{
    int **holder = malloc(sizeof *holder), devices = acc_get_num_devices(acc_device_opencl);
    *holder = calloc(COUNT, sizeof **holder);
    for (int round = 0; round < ROUNDS; round++) {
        acc_set_device_num(round % devices, acc_device_opencl);
#pragma acc parallel loop async
        for (int i = 0; i < COUNT; i++)
            (*holder)[i] += i;
    }
    acc_wait_all();
    for (int i = 0; i < COUNT; i++)
        assert((*holder)[i] == ROUNDS * i);
    return 0;
}

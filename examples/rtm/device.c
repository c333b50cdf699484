// Unstructured data lifetimes and updates.
#include "device.h"

#include "memory.h"

#include <stdlib.h>

float *device_allocate(size_t count, const char *purpose)
{
    float *array = memory_allocate(count, sizeof *array, purpose);
#pragma acc enter data create(array[0 : count])
    // On a CPU this also puts each page near the core that will use it.
    device_clear(array, count);
    device_wait();
    return array;
}

void device_free(float *array, size_t count)
{
    (void)count; // only the directive needs it
    device_wait();
#pragma acc exit data delete(array[0 : count])
    free(array);
}

void device_clear(float *array, size_t count)
{
#pragma acc parallel loop present(array[0 : count]) async(QUEUE_COMPUTE)
#pragma omp parallel for simd
    for (size_t i = 0; i < count; i++)
        array[i] = 0;
}

void device_upload(const float *array, size_t count)
{
#pragma acc update device(array[0 : count]) wait(QUEUE_COMPUTE)
}

void device_download(float *array, size_t count)
{
#pragma acc update self(array[0 : count]) wait(QUEUE_COMPUTE)
}

void device_wait(void)
{
#pragma acc wait(QUEUE_COMPUTE)
}

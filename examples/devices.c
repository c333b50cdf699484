/* One loop shared among all the devices of the default type: several GPUs, or the parts of one device.
 *
 *     accc -acc devices.c -o devices && ACC_PARTITION=equally:1 ./devices
 */
#include <openacc.h>
#include <stdio.h>

enum { N = 100000 };
static int steps[N];

/* Collatz's sequence, from each number of the range. */
static void start_counting(int first, int end)
{
#pragma acc parallel loop copyout(steps[first:end - first]) async
    for (int i = first; i < end; i++) {
        int count = 0;
        for (long value = i + 1; value != 1; count++)
            value = value % 2 ? 3 * value + 1 : value / 2;
        steps[i] = count;
    }
}

int main(void)
{
    acc_device_t type = acc_get_device_type();
    int devices = acc_get_num_devices(type);
    for (int device = 0; device < devices; device++) {
        acc_set_device_num(device, type);
        start_counting(device * N / devices, (device + 1) * N / devices);
    }
    for (int device = 0; device < devices; device++)
        acc_wait_all_device(device);

    int best = 0;
    for (int i = 0; i < N; i++)
        best = steps[i] > steps[best] ? i : best;
    printf("%d takes %d steps, the most; devices used: %d\n", best + 1, steps[best], devices);
    return 0;
}

/* A device address needs no map, and the host cannot compare it with one of its own. */
// RUN: %{run-everywhere}
#include <openacc.h>

enum { N = 800 };

int main(void)
{
    static double storage[N];
    double *host = storage, *device = acc_malloc(sizeof storage);
    for (int i = 0; i < N; i++)
        host[i] = i;
#pragma acc kernels deviceptr(device)
    for (int i = 0; i < N; i++)
        device[i] = 2 * host[i];
#pragma acc kernels
    for (int i = 0; i < N; i++)
        host[i] = device[i] + 1;
    acc_free(device);
    return host[77] != 155;
}

// RUN: %{run-everywhere}
// The declare directive at file and function scope (OpenACC 2.13).
#include "../Inputs/check.h"

#include <openacc.h>
#include <stdlib.h>

enum { N = 50 };
int offset = 3, created[N], resident[N], linked[N], *pointer;
#pragma acc declare copyin(offset) create(created, pointer) device_resident(resident) link(linked)

#pragma acc routine seq
static int combine(int i)
{
    return offset + created[i] + resident[i] + linked[i] + pointer[i];
}

static void scale(int n, int *values, const int *factors)
{
    int scratch[N];
#pragma acc declare copy(values[0:n]) deviceptr(factors) create(scratch)
    if (n > N)
        return;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        scratch[i] = factors[i];
        values[i] *= scratch[i];
    }
}

int main(void)
{
    int out[N];
    pointer = malloc(sizeof out);
    for (int i = 0; i < N; i++)
        created[i] = linked[i] = pointer[i] = i;
#pragma acc update device(created)
#pragma acc enter data copyin(pointer[0:N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        resident[i] = 10 * i;
#pragma acc parallel loop copyin(linked)
    for (int i = 0; i < N; i++)
        out[i] = combine(i);
    EXPECT_EACH(N, out[i] == 3 + 13 * i);
    scale(N, out, acc_deviceptr(pointer));
    EXPECT_EACH(N, out[i] == (3 + 13 * i) * i);
#pragma acc exit data delete(pointer[0:N])
    return failures;
}

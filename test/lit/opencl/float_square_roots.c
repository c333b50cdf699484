// REDEFINE: %{flags} = -O2
// RUN: %{compare}
// RUN: rm -rf %t.kept && mkdir %t.kept && cd %t.kept && %accc -ta=opencl -O2 -keep -c %s
// RUN: FileCheck %s < float_square_roots.acc.cl
// The square root of a float is taken as a float if only a float is kept, which changes no bit.
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 20000 };
static float x[N], narrow[N], scaled[N];

int main(void)
{
    for (unsigned i = 0; i < N; i++)
        memcpy(&x[i], &(unsigned){i * 106951U + i % 7}, sizeof *x);
#pragma acc parallel loop copyin(x) copyout(narrow, scaled)
    for (int i = 0; i < N; i++) {
        // CHECK: u_narrow{{.*}} = {{.*}}sqrt{{[a-z_]*}}(
        // CHECK-NOT: (double)
        // CHECK: u_scaled{{.*}} = {{.*}}sqrt((double)
        narrow[i] = sqrt(x[i]);
        scaled[i] = sqrt(x[i]) / 3;
    }
    unsigned hash = 0, bits[2];
    for (int i = 0; i < N; i++) {
        memcpy(bits, (float[]){narrow[i], scaled[i]}, sizeof bits);
        hash = hash * 31 + bits[0] + 7 * bits[1];
    }
    printf("%u\n", hash);
    return 0;
}

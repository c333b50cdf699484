/* -Ktrap enables traps in every thread, and the link needs no option for it. OpenCL's own code gets none. */
// RUN: %accc -acc -std=c99 -pedantic -Wall -Werror -Ktrap=fp -c %s -o %t.o && %accc -acc %t.o -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=3 %t | FileCheck %s
// RUN: env ACC_DEVICE_TYPE=opencl ACC_TIME=1 %t skip | FileCheck %s --check-prefix=QUIET
// RUN: env ACC_SPLIT=auto %t skip | FileCheck %s --check-prefix=QUIET
// RUN: %accc -Ktrap=divz %s -o %t.plain && %t.plain | FileCheck %s
// RUN: %accc -ta=multicore -Ktrap=inv,ovf %s -o %t.other && %t.other | FileCheck %s --check-prefix=QUIET
// RUN: not %accc -Ktrap=div %s 2>&1 | FileCheck %s --check-prefix=MISSPELT
// CHECK: guarded 0.5
// CHECK-NEXT: trapped
// QUIET: guarded 0.5
// QUIET-NEXT: finished
// MISSPELT: unknown word 'div' after '-Ktrap='; did you mean 'divz'?
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 18 };
static double a[N], b[N];

static void report(int number)
{
    (void)number;
    puts("trapped");
    fflush(stdout);
    _Exit(0);
}

int main(int count, char **words)
{
    (void)words;
    signal(SIGFPE, report);
    for (int i = 0; i < N; i++)
        a[i] = i % 4;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[i] = a[i] != 0 ? 1 / a[i] : 0;
    printf("guarded %g\n", b[2]);
    int zero_at = count > 1 ? N : N - 1;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[i] = 1.0 / (zero_at - i);
    printf("finished %g\n", b[N - 1]);
    return 0;
}

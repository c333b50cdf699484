// Waits are merged across calls to other files, but only if the definition that is linked does its own waiting.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %accc -ta=opencl %{warnings} -Minfo -c %s -o main.o 2>&1 | FileCheck %s --check-prefix=INFO
// DEFINE: %{events} = 2>&1 | cut -d' ' -f1 | tr '\n' ' ' | FileCheck %s --match-full-lines

// RUN: %accc -ta=opencl %{warnings} main.o %S/Inputs/steps.c -o static && env ACC_NOTIFY=9 ./static %{events}
// RUN: %accc -ta=opencl -flto %s %S/Inputs/steps.c -o whole && env ACC_NOTIFY=9 ./whole %{events}
// RUN: %accc -ta=opencl -shared -fPIC %S/Inputs/steps.c -o libsteps.so
// RUN: %accc -ta=opencl -fPIE -pie %s ./libsteps.so -o shared && env ACC_NOTIFY=9 ./shared %{events}
// CHECK: launch launch launch wait noise launch launch launch wait 29

// RUN: %accc -noacc -DOTHER -shared -fPIC %S/Inputs/steps.c -o libother.so
// RUN: env ACC_NOTIFY=9 LD_PRELOAD=./libother.so ./shared %{events} --check-prefix=OTHER
// OTHER: wait other launch wait other noise launch wait other launch wait 10

// RUN: %accc -ta=opencl -O0 -c %S/Inputs/steps.c -o plain.o && %accc -ta=opencl main.o plain.o -o plain
// RUN: env ACC_NOTIFY=9 ./plain %{events} --check-prefix=PLAIN
// PLAIN: wait launch wait launch wait launch wait noise launch wait launch wait launch wait 29
#include <stdio.h>

void scale(int n, int *a);
void shift(int n, int *a, int is_noisy);
void defined_nowhere(void);

int main(void)
{
    int a[4] = {1, 1, 1, 1};
#pragma acc data copy(a)
    {
        // INFO: [[@LINE+2]], Waits for the device are merged in this loop
        // INFO-NEXT: The host waits before it calls 'scale', 'shift', unless the callee has directives
        for (int step = 0; step < 3; step++) {
#pragma acc data present(a)
            scale(4, a);
            shift(4, a, step == 1);
        }
        fflush(stdout);
    }
    if (0)
        defined_nowhere();
    printf("%d\n", a[3]);
    return 0;
}

// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %accc -ta=multicore %s -o %t && %t
// What no OpenCL device can do is refused by name and line, and runs on the CPU.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local int own;

// CHECK-DAG: refusals.c:[[@LINE+2]]:1: error: the recursive function 'depth' cannot run on an OpenCL device; write it
static int depth(int n)
{
    return n ? 1 + depth(n - 1) : 0;
}

// CHECK-DAG: refusals.c:[[@LINE+2]]:1: error: code that uses the thread-local variable 'own' cannot run
static int own_value(void)
{
    return own;
}

int main(void)
{
    int out[6], width = 1, (*function)(int);
#pragma acc serial
    {
        out[0] = depth(3) + own_value();
        // CHECK-DAG: refusals.c:[[@LINE+1]]:20: error: a pointer to the library function 'abs' cannot run
        function = abs;
        out[1] = function(-3);
        // CHECK-DAG: refusals.c:[[@LINE+1]]:18: error: the library function 'atoi' cannot run {{.*}} -ta=multicore
        out[2] = atoi("3");
        // CHECK-DAG: refusals.c:[[@LINE+1]]:{{[0-9]+}}: error: a value of type '__int128_t' cannot run
        out[3] = (int)((__int128)out[0] << 70 >> 70);
        // CHECK-DAG: refusals.c:[[@LINE+1]]:9: error: an asm statement cannot run
        __asm__("nop");
        // CHECK-DAG: refusals.c:[[@LINE+1]]:13: error: a use of the result of 'printf' with '%.2g' cannot run
        if (printf("%.2g\n", 0.5) != 4)
            out[0] = 0;
        // CHECK-DAG: refusals.c:[[@LINE+1]]:9: error: the conversion '%n' of 'printf' cannot run
        printf("%n", &out[5]);
        // CHECK-DAG: refusals.c:[[@LINE+1]]:28: error: the static variable 'names', which starts with an address,
        static const char *names[] = {"0", "3"};
        out[4] = *names[width] - '0';
    }
    return out[0] + out[1] + out[2] + out[3] + out[4] != 15;
}

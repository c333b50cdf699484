// Files with and without -acc=check link together. What the checker cannot follow, it says.
// RUN: %accc -acc=check -O0 -c %s -o %t.main.o
// RUN: %accc -acc=check -O0 -c %S/Inputs/elsewhere.c -o %t.checked.o
// RUN: %accc -acc -O0 -c %S/Inputs/elsewhere.c -o %t.routine.o
// RUN: %accc -acc -O0 -DHAS_KERNEL -c %S/Inputs/elsewhere.c -o %t.kernel.o
//
// RUN: %accc -acc -static-libacc %t.main.o %t.checked.o -o %t
// RUN: not %t 2>&1 | FileCheck %s --check-prefix=FOLLOWED
// RUN: %accc -acc %t.main.o %t.routine.o -o %t && %t 2>&1 | FileCheck %s --implicit-check-not=error
// RUN: %accc -acc %t.main.o %t.kernel.o -o %t
// RUN: env ACC_DEVICE_TYPE=opencl %t 2>&1 | FileCheck %s --implicit-check-not=error
// RUN: env ACC_DEVICE_TYPE=multicore %t 2>&1 | FileCheck %s --implicit-check-not=error
// RUN: env ACC_CHECK=nounchecked %t 2>&1 | count 0
// RUN: env ACC_CHECK=strict not %t
extern int offset;
#pragma acc routine seq
void bump(int *values, int at);
void fill(int *values, int count);

int main(void)
{
    int values[100], copy[100];
    offset = 2;
#pragma acc update device(offset)
#pragma acc data create(values)
    {
        fill(values, 100);
        // FOLLOWED: linking.c:[[@LINE+4]]: error: this loop's iterations are not independent, because of 'values'
        // FOLLOWED-NEXT: elsewhere.c:7: note: 'values[0]' is written in iteration i = 0
        // CHECK: linking.c:[[@LINE+3]]: warning: the construct at line [[@LINE+1]] is not checked from here on, because it calls 'bump', which was not compiled as a routine with -acc=check [acc_check_unchecked]
#pragma acc parallel loop
        for (int i = 0; i < 2; i++)
            bump(values, 0);
#pragma acc parallel loop
        for (int i = 0; i < 100; i++)
            bump(values, i);
#pragma acc parallel loop
        for (int i = 0; i < 100; i++)
            copy[i] = values[i];
    }
    return copy[99] != 101;
}

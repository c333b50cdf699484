// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

// The cause of an error in device code may lie before it.
void unknown_type(int *a)
{
    // CHECK: :[[@LINE+1]]:5: error: use of undeclared identifier 'real'
    real scale = 2;
#pragma acc serial copy(a[0:1])
    // CHECK: :[[@LINE+1]]:13: error: use of undeclared identifier 'scale'
    a[0] *= scale;
}

static int callee(int x)
{
    // CHECK: :[[@LINE+1]]:15: error: expected expression
    return x +;
}

void caller(int *a)
{
#pragma acc serial copy(a[0:1])
    a[0] = callee(a[0]);
}

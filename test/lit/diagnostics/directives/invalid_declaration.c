// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

// libclang says nothing about the uses of a declaration that it has refused.
// CHECK: :[[@LINE+1]]:8: error: unknown type name 'real'
static real scale;

void use(double *a)
{
#pragma acc serial copy(a[0:1])
    if (a[0] > 0)
        a[0] *= scale;
}

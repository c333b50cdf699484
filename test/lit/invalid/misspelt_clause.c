/* A directive with a misspelt clause name must be refused. */
int main(void)
{
    int a[16];
#pragma acc parallel loop copyuot(a)
    for (int i = 0; i < 16; i++)
        a[i] = i;
    return a[0];
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: misspelt_clause.c:5:27: error:
// CHECK-SAME: unknown clause 'copyuot' on 'parallel loop'; did you mean 'copyout'?

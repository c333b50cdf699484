/* A subarray of a pointer with no length, whose size cannot be known, must be refused. */
static void clear(int *p, int n)
{
#pragma acc parallel loop copyout(p[0:])
    for (int i = 0; i < n; i++)
        p[i] = 0;
}

int main(void)
{
    int a[16];
    clear(a, 16);
    return a[0];
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: pointer_subarray_without_length.c:4:36: error:
// CHECK-SAME: the length of 'p[0:]' is not known; write it after the ':'

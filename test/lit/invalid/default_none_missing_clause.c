/* Under default(none), an array that appears in no clause must be refused. */
int main(void)
{
    int a[16], b[16] = {0};
#pragma acc parallel loop default(none) copyout(a)
    for (int i = 0; i < 16; i++)
        a[i] = b[i];
    return a[0];
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: default_none_missing_clause.c:7:16: error:
// CHECK-SAME: 'b' is in no clause, which 'default(none)' forbids; add it to a data clause

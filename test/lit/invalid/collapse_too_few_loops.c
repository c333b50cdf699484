/* A collapse count larger than the depth of the loop nest must be refused. */
int main(void)
{
    int a[4][4];
#pragma acc parallel loop collapse(3) copyout(a)
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            a[i][j] = i + j;
    return a[0][0];
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: collapse_too_few_loops.c:5:27: error:
// CHECK-SAME: this directive needs 3 nested loops with no directives of their own, but has 2; lower the count

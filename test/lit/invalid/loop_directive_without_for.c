/* A loop directive followed by a statement other than a for loop must be refused. */
int main(void)
{
    int a[16], i = 0;
#pragma acc parallel num_gangs(1) copyout(a)
    {
#pragma acc loop
        while (i < 16)
            a[i++] = 0;
    }
    return a[0];
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: loop_directive_without_for.c:8:9: error:
// CHECK-SAME: a 'loop' directive must be followed by a 'for' loop; rewrite the loop or remove 'loop'

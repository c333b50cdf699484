/* A return from inside a compute region must be refused. */
int main(void)
{
    int a[16] = {0};
#pragma acc parallel num_gangs(1) copy(a)
    {
        if (a[3] != 0)
            return 1;
        a[3] = 1;
    }
    return a[0];
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: return_inside_region.c:8:13: error:
// CHECK-SAME: this jump leaves the 'parallel' construct; set a flag instead, and test it after the construct

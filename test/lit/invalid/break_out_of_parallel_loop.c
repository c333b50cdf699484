/* A break that leaves a parallel loop must be refused. */
int main(void)
{
    int a[16] = {0};
#pragma acc parallel loop copy(a)
    for (int i = 0; i < 16; i++) {
        if (a[i] < 0)
            break;
        a[i] = i;
    }
    return a[0];
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not %accc -ta=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: break_out_of_parallel_loop.c:8:13: error:
// CHECK-SAME: this jump leaves a parallel loop; test a flag in each iteration, or mark the loop 'seq'

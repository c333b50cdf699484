// An asm statement with no instruction only holds the optimiser back, so every device takes it. One that copies an
// input to an output does more.
// RUN: %{run-everywhere}
// RUN: not %accc -ta=opencl -DCOPIES -c %s -o %t.o 2>&1 | FileCheck %s
int main(void)
{
    int out[8];
#pragma acc parallel loop copyout(out)
    for (int i = 0; i < 8; i++) {
        int x = 2 * i, count = 0;
        __asm__ __volatile__("" ::: "memory");
        __asm__ __volatile__(""
                             " "
                             : "+r"(x)
                             : "r"(count++));
#ifdef COPIES
        // CHECK: empty_asm.c:[[@LINE+1]]:9: error: an asm statement cannot run on an OpenCL device
        __asm__("" : "=r"(x) : "0"(count));
#endif
        out[i] = x + count;
    }
    return out[7] != 15;
}

// accc gives iterations their own copies of scalars that the user's directive vouches for. A wrong claim still shows.
// RUN: %accc -acc=check -ta=multicore -w %s -o %t.multicore
// RUN: not %t.multicore 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %accc -acc=check -ta=opencl -w %s -o %t.opencl
// RUN: not %t.opencl 2>&1 | FileCheck %s --implicit-check-not=error:
enum { N = 100 };

static void set(int *result, int value)
{
    *result = value;
}

static void add(int *total, int value)
{
    *total += value;
}

int main(void)
{
    static int out[N];
    int result = 0, total = 0, last = 0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        set(&result, i);
        out[i] = result;
    }
    // CHECK: [[@LINE+1]]: error: 'out[2]' is 2 on the device, but 3 when this construct runs sequentially
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        add(&total, i);
        out[i] = total;
    }
    // CHECK: [[@LINE+1]]: error: 'out[11]' is 0 on the device, but 10 when this construct runs sequentially
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        if (i % 10 == 0)
            last = i;
        out[i] = last;
    }
    return 0;
}

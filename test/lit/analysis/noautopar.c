/* As in nvc, -acc=noautopar stops the search for parallel loops in `parallel` constructs, and not in `kernels`. */
// RUN: %accc -ta=multicore -acc=noautopar -Minfo=accel %s -o %t 2>&1 | FileCheck %s && %t
int main(void)
{
    enum { N = 100 };
    static int a[N][N];
    long sum = 0;
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable
    for (int i = 0; i < N; i++)
        // CHECK: [[#@LINE+1]], Loop is parallelizable
        for (int j = 0; j < N; j++)
            a[i][j] = j;

#pragma acc kernels loop reduction(+:sum)
    // CHECK: [[#@LINE+1]], Loop is parallelizable
    for (int i = 0; i < N; i++)
        sum += a[i][i];

#pragma acc parallel
    // CHECK: [[#@LINE+1]], Loop not parallelized: -acc=noautopar is on
    for (int i = 0; i < N; i++)
        a[i][0] = 1;
    return sum != 4950 || a[N - 1][0] != 1;
}

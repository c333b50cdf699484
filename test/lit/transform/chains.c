// RUN: %{compare}
// RUN: %accc -ta=opencl -keep -c %s -o %t.o && FileCheck %s < %T/chains.acc.c
// The host waits once for constructs with nothing between them that could notice.
#include <stdio.h>

enum { N = 1000 };

// CHECK-LABEL: int steps(
// CHECK: cleanup(accc_end_chain)
// CHECK-COUNT-2: ACCC_REGION_CHAINED
static int steps(int *a, int *b, int count)
{
    int left = 0;
    for (int step = 0; step < count; step++) {
#pragma acc parallel loop present(a[0:N], b[0:N])
        for (int i = 0; i < N; i++)
            b[i] = a[N - 1 - i] + step % 3;
        int *other = a;
        a = b;
        b = other;
        if (step == 1500)
            return left;
#pragma acc parallel loop present(a[0:N]) reduction(+:left)
        for (int i = 0; i < step % 2; i++)
            left += a[i] % 2;
    }
    return left;
}

// CHECK-LABEL: int main(
// CHECK-NOT: ACCC_REGION_CHAINED
// CHECK: return 0;
int main(void)
{
    static int a[N], b[N];
#pragma acc data copy(a, b)
    for (int round = 0; round < 2; round++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += i;
        printf("%d\n", steps(a, b, 5 + 2000 * round));
    }
    printf("%d %d\n", a[7], b[7]);
    return 0;
}

// RUN: %{compare}
// A pointer beside a private element is seen to miss it, even in a loop that prints.
#include <stdio.h>

int main(void)
{
    int a[4] = {0}, out[1];
#pragma acc parallel loop private(a[0]) copy(a[1:3]) copyout(out)
    for (int i = 0; i < 1; i++) {
        int *next = &a[1];
        a[0] = i + 5;
        *next = 3;
        out[i] = a[0];
        printf("%d\n", i);
    }
    printf("%d %d\n", a[1], out[0]);
    return 0;
}

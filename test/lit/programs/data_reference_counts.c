/* Checks that data is copied and freed only when both its structured and dynamic reference counts reach zero. */
#include <stdio.h>
#define N 64

static void bump(int *p, int by)
{
#pragma acc parallel loop present(p[0:N])
    for (int i = 0; i < N; i++)
        p[i] += by;
}

static int wrong(const char *stage, const int *p, int added)
{
    for (int i = 0; i < N; i++)
        if (p[i] != i + added) {
            printf("%s, index %d: got %d expected %d\n", stage, i, p[i], i + added);
            return 1;
        }
    return 0;
}

int main(void)
{
    int a[N];
    for (int i = 0; i < N; i++)
        a[i] = i;
#pragma acc enter data copyin(a)
    bump(a, 1);
#pragma acc enter data copyin(a)
#pragma acc exit data delete(a)
    bump(a, 10);
#pragma acc data copy(a)
    {
#pragma acc exit data delete(a)
        bump(a, 100);
    }
    if (wrong("structured exit", a, 111))
        return 1;
    for (int k = 0; k < 3; k++) {
#pragma acc enter data copyin(a)
        bump(a, 1000);
    }
#pragma acc exit data copyout(a) finalize
    return wrong("finalize", a, 3111);
}

// RUN: %{run-everywhere}

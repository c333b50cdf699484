/* Checks that a pointer member follows attach and detach and holds a host address again after copyout. */
#include <stdio.h>
#define N 120

struct series {
    int count;
    double *values;
};

static void add_to(struct series *s, double amount)
{
#pragma acc parallel loop present(s[0:1])
    for (int i = 0; i < s->count; i++)
        s->values[i] += amount;
}

int main(void)
{
    double first[N], second[N];
    struct series s = {N, first};
    for (int i = 0; i < N; i++)
        first[i] = second[i] = i;
#pragma acc enter data copyin(s, second)
#pragma acc enter data copyin(s.values[0:N])
    add_to(&s, 0.5);
#pragma acc exit data copyout(s.values[0:N])
    s.values = second;
#pragma acc enter data attach(s.values)
    add_to(&s, 1000.0);
#pragma acc exit data detach(s.values)
#pragma acc exit data copyout(s, second)
    if (s.values != second) {
        printf("member: got %p expected %p\n", (void *)s.values, (void *)second);
        return 1;
    }
    for (int i = 0; i < N; i++)
        if (first[i] != i + 0.5 || second[i] != i + 1000.0) {
            printf("index %d: got %g %g expected %g %g\n", i, first[i], second[i], i + 0.5, i + 1000.0);
            return 1;
        }
    return 0;
}

// RUN: %{run-everywhere}

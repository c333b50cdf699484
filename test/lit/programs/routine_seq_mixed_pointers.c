/* Checks that one seq routine accepts pointers to mapped data, to thread-local data, or to either chosen at run time.
 */
#include <stdio.h>
#define N 200

#pragma acc routine seq
static const int *second_of(const int *p)
{
    return p + 1;
}

#pragma acc routine seq
static void add_pair(int *into, const int *pair)
{
    *into += pair[0] + *second_of(pair);
}

int main(void)
{
    int in[N + 1], got[N] = {0};
    for (int i = 0; i <= N; i++)
        in[i] = i;
#pragma acc parallel loop copyin(in) copy(got)
    for (int i = 0; i < N; i++) {
        int own[2] = {1000, 3 * i}, partial = 0;
        const int *either = i % 3 ? own : &in[i];
        add_pair(&partial, &in[i]);
        add_pair(&got[i], own);
        add_pair(&partial, either);
        got[i] += partial;
    }
    for (int i = 0; i < N; i++) {
        int mapped = 2 * i + 1, local = 1000 + 3 * i;
        int want = mapped + local + (i % 3 ? local : mapped);
        if (got[i] != want) {
            printf("index %d: got %d expected %d\n", i, got[i], want);
            return 1;
        }
    }
    return 0;
}

// RUN: %{run-everywhere}

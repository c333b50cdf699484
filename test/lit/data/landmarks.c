// Pointers that a kernel only compares keep their distance from those that it follows.
// RUN: %{compare}
#include <stdio.h>

enum { N = 1000 };
static long both[2 * N];

static void show(void)
{
    long hash = 0;
    for (int i = 0; i < 2 * N; i++)
        hash = (hash * 31 + both[i]) % 1000003;
    printf("%ld\n", hash);
}

static void to_the_end(long *begin, const long *end)
{
#pragma acc parallel loop copy(begin[0:end - begin])
    for (long *at = begin; at < end; at++)
        *at += end - at;
}

/* The end of one section is the start of another. */
static void before_a_neighbour(long *begin, const long *end, const long *next)
{
#pragma acc data copyin(next[0:N])
#pragma acc serial copy(begin[0:N])
    for (long *at = begin, *stop = (long *)end; at != stop;) {
        *at += next[at - begin];
        at++;
    }
}

static void from_outside(long *part, const long *origin, const long *other)
{
#pragma acc parallel loop copy(part[0:10]) copyin(other[0:1])
    for (int i = 0; i < 10; i++)
        part[i] += &part[i] - origin + (origin == other ? 0 : *other);
}

static void count_only(const long *begin, const long *end)
{
#pragma acc kernels copy(both)
    for (int i = 0; i < N; i++)
        both[i] += end - begin;
}

int main(void)
{
    to_the_end(both + N, both + 2 * N);
    show();
    before_a_neighbour(both, both + N, both + N);
    show();
    from_outside(both + 500, both, both + N);
    show();
    count_only(both, both + 2 * N);
    show();
    return 0;
}

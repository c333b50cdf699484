// An induction variable from outside a construct keeps what OpenACC says of it.
// RUN: %{compare}
#include <assert.h>
#include <stdio.h>

enum { N = 16 };
static int a[N * N], b[N * N];

static void show(long more)
{
    unsigned long sum = 0;
    for (int i = 0; i < N * N; i++)
        sum = sum * 31 + (unsigned)a[i];
    printf("%lu %ld\n", sum, more);
}

static void shared(int n, int *to, const int *from)
{
    int count = 5, i;
#pragma acc kernels copy(to[0 : N * N]) copyin(from[0 : N * N])
    for (int t = 0; t < 3; t++) {
        for (i = 0; i < n; i++, count += 2)
            *to++ = *from++ + count;
        from += t;
    }
    show((to - a) * 1000000 + (from - b) * 10000 + count * 100 + i);
}

static void in_clauses(int n)
{
    int at = 1, total = 0, own = 0;
#pragma acc parallel loop collapse(2) copy(at)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[at++] = i - j;
    show(at);
#pragma acc data copy(at)
    for (int t = 0; t < 2; t++) {
#pragma acc serial
        for (int i = 0; i < n; i++)
            a[at--] += i;
    }
    show(at);
#pragma acc parallel loop reduction(+ : total) private(own)
    for (int i = 0; i < n; i++) {
        own = i * n;
#pragma acc loop vector reduction(+ : total)
        for (int j = 0; j < n; j++) {
            a[own++] += j;
            total += 2;
        }
    }
    show(total);
}

static void first_private(int n)
{
    int at = 2;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[at++] = i;
    show(0);
#ifdef _OPENACC
    assert(at == 2);
#endif
}

int main(void)
{
    for (int i = 0; i < N * N; i++)
        b[i] = i * i % 23;
    shared(N, a, b);
    shared(0, a, b);
    in_clauses(N - 1);
    first_private(N);
    return 0;
}

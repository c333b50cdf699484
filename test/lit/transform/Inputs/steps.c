// The callees of chains_across_files.c. With -DOTHER it gives another definition of one, which has no directive.
#include <stdio.h>

#ifdef OTHER
void scale(int n, int *a)
{
    fprintf(stderr, "other %d\n", n + a[0]);
}
#else
void scale(int n, int *a)
{
#pragma acc parallel loop present(a[0:n])
    for (int i = 0; i < n; i++)
        a[i] *= 2;
}

void shift(int n, int *a, int is_noisy)
{
    if (is_noisy)
        fputs("noise\n", stderr);
#pragma acc parallel loop present(a[0:n])
    for (int i = 0; i < n; i++)
        a[i] += i;
}
#endif

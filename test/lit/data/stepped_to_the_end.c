// RUN: %{compare}
// A pointer that is stepped to the end of one present array is not taken for the start of the next.
#include <stdio.h>

static int both[400];

static void there_and_back(int *p, int n)
{
#pragma acc kernels
    {
        for (int i = 0; i < n; i++)
            p[i] = i;
        p += n;
        for (int i = 1; i <= n; i++)
            p[-i] += 2;
    }
}

int main(void)
{
    int *first = both, *second = both + 200;
#pragma acc data copy(first[0:200]) copy(second[0:200])
    there_and_back(first, 200);
    printf("%d %d %d\n", both[0], both[199], both[200]);
    return 0;
}

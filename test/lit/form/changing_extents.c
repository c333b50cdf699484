// REDEFINE: %{flags} = -O2
// RUN: %{compare}
// A length in a parameter's type may change another parameter, but never the caller's variable.
#include <stdio.h>

#pragma acc routine vector
static void add_size(int n, int m, int a[n++][m++])
{
#pragma acc loop vector
    for (int j = 0; j < m - n; j++)
        a[0][j] += sizeof a[0];
}

static int rows[6][70];

int main(int count, char **words)
{
    (void)words;
    int n = 69 + count;
#pragma acc parallel loop copy(rows)
    for (int i = 0; i < 6; i++)
        add_size(1, n, (void *)rows[i]);
    printf("%d %d %d\n", rows[0][0], rows[1][0], rows[4][68] + rows[4][69]);
    return 0;
}

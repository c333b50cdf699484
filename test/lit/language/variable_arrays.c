// RUN: %{compare}
// Variable-length arrays: captured, as parameters, and declared with sizes that only the device knows.
#include <stdio.h>
#include <stdlib.h>

static double trace(int n, int m, double matrix[n][m])
{
    double diagonal[n < m ? n : m];
    int count = (int)(sizeof diagonal / sizeof *diagonal);
    for (int i = 0; i < count; i++)
        diagonal[i] = matrix[i][i];
    if (count == 1)
        return diagonal[0];
    for (int i = 1; i < count; i++)
        diagonal[i] += diagonal[i - 1];
    return diagonal[count - 1];
}

int main(int argc, char **argv)
{
    (void)argv;
    int n = argc + 5, m = argc + 8, lengths[] = {3, 70, 1, 200, 9, 33};
    double cube[n][3][m], sums[n], shared[n];
    double(*rows)[m] = malloc(sizeof(double[n][m]));
#pragma acc parallel loop copyout(rows[0:n][0:m])
    for (int i = 0; i < n; i++) {
        typedef double row[m];
        row *cursor = cube[i], *last = &cube[i][2];
        for (; cursor <= last; cursor++)
            for (int k = 0; k < m; k++)
                (*cursor)[k] = i + k + (double)(last - cursor);
        cursor -= 2;
        for (int k = 0; k < m; k++)
            rows[i][k] = cursor[0][k] + (double)sizeof *cursor;
        double own[i + 1][2][i + 2];
        for (int k = 0; k <= i; k++)
            own[k][1][k + 1] = k;
        sums[i] = trace(1 + i % 3, m, cube[i]) + own[i][1][i + 1] + (double)sizeof own[0];
    }
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
        int length = lengths[i];
        double line[length], sum = 0;
#pragma acc loop vector
        for (int k = 0; k < length; k++)
            line[k] = k;
#pragma acc loop vector reduction(+:sum)
        for (int k = 0; k < length; k++)
            sum += line[length - 1 - k] * k;
        shared[i] = sum;
    }
    for (int i = 0; i < n; i++)
        printf("%g %g %g %g\n", sums[i], shared[i], rows[i][m - 1], cube[i][2][1]);
    free(rows);
    return 0;
}

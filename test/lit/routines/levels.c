// RUN: export ACC_CHECK=strict,nounchecked
// RUN: %{run-everywhere}
// Routines at every level, implicit ones, bind and nohost (OpenACC 2.15).
#include "../Inputs/check.h"

#include <openacc.h>

enum { N = 30, M = 70 };

static int defined_later(int x);

#pragma acc routine vector
static double sum_row(const double *row)
{
    double sum = 0;
#pragma acc loop vector reduction(+:sum)
    for (int k = 0; k < M; k++)
        sum += row[k];
    return sum;
}

#pragma acc routine worker
static void fill_row(double *row, int value)
{
#pragma acc loop worker
    for (int k = 0; k < M; k++)
        row[k] = defined_later(value) + k;
}

#pragma acc routine gang
static void fill_all(double (*rows)[M])
{
#pragma acc loop gang
    for (int i = 0; i < N; i++)
        fill_row(rows[i], i);
}

#pragma acc routine seq nohost
static int on_device(int x)
{
    return x + 100;
}

#pragma acc routine seq bind(on_device)
static int anywhere(int x)
{
    return x;
}

static int defined_later(int x)
{
    return 2 * x;
}

int main(void)
{
    double rows[N][M], sums[N];
#pragma acc parallel
    fill_all(rows);
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        sums[i] = sum_row(rows[i]) + anywhere(i);
    int bound = acc_get_device_type() == acc_device_host ? 0 : 100;
    EXPECT_EACH(N, sums[i] == sum_row(rows[i]) + anywhere((int)i) + bound && rows[i][3] == 2 * i + 3);
    return failures;
}

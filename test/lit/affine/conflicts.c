// RUN: %accc -ta=multicore -O2 -march=x86-64-v4 -dump=schedule -fsyntax-only %s | FileCheck %s
// RUN: %accc -ta=multicore -O2 %{warnings} %s -o %t && %t
// Lanes take a recurrence in each of several rows. Rows that would evict each other from the first cache are
// interleaved a few at a time instead.

enum { N = 37 };

// CHECK-LABEL: kernel spread_
// CHECK: share i among gangs and lanes
void spread(int n, double (*x)[1000], double (*y)[1000])
{
#pragma acc parallel loop present(x, y)
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            x[i][j] -= x[i][j - 1] / y[i][j];
}

// CHECK-LABEL: kernel pages_apart_
// CHECK: jam 4 of i unrolled
// CHECK: share i_strip among gangs{{$}}
void pages_apart(int n, double (*x)[1024], double (*y)[1024])
{
#pragma acc parallel loop present(x, y)
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            x[i][j] -= x[i][j - 1] / y[i][j];
}

int main(void)
{
    static double x[N][1024], y[N][1024];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            x[i][j] = i + j, y[i][j] = 1 + i * j % 5;
    pages_apart(N, x, y);
    for (int i = 0; i < N; i++)
        for (int j = 1; j < N; j++)
            if (x[i][j] != i + j - x[i][j - 1] / y[i][j])
                return 1;
    return 0;
}

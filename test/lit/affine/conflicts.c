// RUN: %accc -ta=multicore -O2 -march=x86-64-v4 -dump=schedule -fsyntax-only %s | FileCheck %s
// Lanes take a recurrence in each of several rows, unless those rows would evict each other from the first cache.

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
// CHECK: share i among gangs{{$}}
void pages_apart(int n, double (*x)[1024], double (*y)[1024])
{
#pragma acc parallel loop present(x, y)
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            x[i][j] -= x[i][j - 1] / y[i][j];
}

// Among many gang loops, each is still compared with its neighbours.
// RUN: %accc -acc -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=warning
#define SCALE _Pragma("acc loop gang") for (int i = 0; i < n; i++) c[i] *= 2;

void many(int n, double *restrict a, double *restrict b, double *restrict c)
{
#pragma acc parallel copy(a[0 : n], b[0 : n], c[0 : n])
    {
        // clang-format off
        SCALE SCALE SCALE SCALE SCALE SCALE SCALE SCALE SCALE SCALE
        // clang-format on
#pragma acc loop gang
            for (int i = 0; i < n; i++) b[i] = i;
        SCALE
#pragma acc loop gang
        // CHECK: [[#@LINE+1]]:9: warning: this loop and the one at line [[#@LINE-3]] use 'b[i]' in different gangs
        for (int i = 1; i < n; i++)
            a[i] = b[i - 1];
    }
}

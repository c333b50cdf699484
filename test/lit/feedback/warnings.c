/* What the user asserts and the analyses disprove is a warning, with or without -Minfo. */
// RUN: %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not %accc -ta=multicore -Werror -c %s -o %t.o
// RUN: %accc -ta=multicore -w -c %s -o %t.o 2>&1 | count 0

void asserted(int n, double *a, const int *place, int *flag)
{
#pragma acc kernels loop independent
    // CHECK: [[#@LINE+2]]:5: warning: this loop is marked 'independent', but 'a[i]', written at line [[#@LINE+3]],
    // CHECK-SAME: is read by another iteration as 'a[i-1]' at line [[#@LINE+2]]
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1];
#pragma acc parallel loop
    // CHECK: [[#@LINE+1]]:5: warning: this loop runs sequentially: 'a[i]', written at line [[#@LINE+2]], is read
    for (int i = 1; i < n; i++)
        a[i] = a[i + 1];
    /* Neither of these is proven wrong. */
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[place[i]] = i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        *flag = 1;
}

void gang_loops(int n, double *a, double *b)
{
#pragma acc parallel
    {
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            a[i] = i;
#pragma acc loop gang
        for (int i = 0; i < n; i++)
            b[i] = a[i];
#pragma acc loop gang
        // CHECK: [[#@LINE+2]]:9: warning: this loop and the one at line [[#@LINE-3]] use 'b[i]' in different gangs,
        // CHECK-SAME: accc runs them one after the other
        for (int i = 0; i < n; i++)
            a[i] = b[n - 1 - i];
    }
}

int lost_value(int n, const double *a)
{
    int found = 0;
#pragma acc parallel loop
    // CHECK: [[#@LINE+1]]:5: warning: 'found' is firstprivate here, {{.*}} add 'copy(found)' or a reduction clause
    for (int i = 0; i < n; i++)
        if (a[i] < 0)
            found = 1;
    return found;
}

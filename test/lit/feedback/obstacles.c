/* Each reason for which a loop stays sequential names what is in the way, where, and the remedy. */
// RUN: %accc -ta=multicore -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=__acc

int global;
#pragma acc routine seq
void elsewhere(int i);

static int read_global(void)
{
    return global;
}

int loops(int n, double *a, double *b, const int *place, double **rows, volatile int *port)
{
    int last = 0, k = 0;
#pragma acc kernels
    {
        // CHECK: [[#@LINE+3]], Loop carried dependence of 'a' prevents parallelization: 'a[i]', written at line
        // CHECK-SAME: [[#@LINE+4]], is read by another iteration as 'a[i-1]' at line [[#@LINE+3]];
        // CHECK-SAME: write the results to a separate array
        for (int i = 1; i < n; i++) {
            double before = a[i - 1];
            a[i] = before;
        }
        // CHECK: [[#@LINE+2]], Complex loop carried dependence of 'a' prevents parallelization: 'a[place[i]]', written
        // CHECK-SAME: may be written by another iteration {{.*}} add 'loop independent' if that never happens
        for (int i = 0; i < n; i++)
            a[place[i]] = i;
        // CHECK: [[#@LINE+2]], Complex loop carried dependence of 'a' {{.*}} as 'b[place[i]]' at line [[#@LINE+3]];
        // CHECK-SAME: declare the pointers 'restrict', or add 'loop independent'
        for (int i = 0; i < n; i++)
            a[i] = b[place[i]];
        // CHECK: [[#@LINE+1]], Complex loop {{.*}} of 'rows' {{.*}} add 'loop independent' if no two rows overlap
        for (int i = 0; i < n; i++)
            rows[i][place[i]] = 0;
        // CHECK: [[#@LINE+2]], Loop carried scalar dependence for 'k': 'k' is read at line [[#@LINE+3]] with the value
        // CHECK-SAME: wrote at line [[#@LINE+3]]; unless it is a true recurrence, compute it from the loop's index
        for (int i = 0; i < n; i++) {
            a[k] = i;
            k += place[i];
        }
        // CHECK: [[#@LINE+1]], Scalar last value needed after loop for 'last': {{.*}} add 'private(last)'
        for (int i = 0; i < n; i++)
            if (a[i] > 0)
                last = i;
        // CHECK: [[#@LINE+1]], Loop not parallelized: 'elsewhere' at line [[#@LINE+2]] has effects {{.*}} 'loop indep
        for (int i = 0; i < n; i++)
            elsewhere(i);
        // CHECK: [[#@LINE+1]], Loop not parallelized: '*port' at line [[#@LINE+2]] has effects that are ordered
        for (int i = 0; i < n; i++)
            *port = i;
        // CHECK: [[#@LINE+1]], Loop not parallelized: line [[#@LINE+3]] leaves it early; a parallel loop must test a flag
        for (int i = 0; i < n; i++)
            if (a[i]++ > 0)
                break;
        // CHECK: [[#@LINE+1]], Loop not parallelized: its body changes the index 'i'; use another variable
        for (int i = 0; i < n; i++)
            a[i++] = 0;
        // CHECK: [[#@LINE+1]], Loop not parallelized: {{.*}}; a parallel loop needs the form 'for (i = first; i < limit; i += step)'
        for (int i = 1; i < n; i *= 2)
            a[i] = 0;
        // CHECK: [[#@LINE+1]], Loop not parallelized: it is not a 'for' loop; a parallel loop needs the form 'for (
        while (k < n)
            a[k++] = 0;
        // CHECK: [[#@LINE+1]], Loop not parallelized: a function that it calls may read the global 'global'
        for (int i = 0; i < n; i++) {
            global = i;
            a[i] = read_global();
        }
    }
    return last;
}

#line 7 "helpers.h"
static void add_one(double *sum)
{
    *sum += 1;
}
#line 200 "obstacles.c"

void through_a_callee(int n, double *a)
{
#pragma acc kernels
    // CHECK: 206, Complex loop carried dependence of 'a' {{.*}} 'a[i]', written at line 9 of helpers.h, may be read
    // CHECK-SAME: as 'a[i-1]' at line 207;
    for (int i = 1; i < n; i++)
        if (a[i - 1] > 0)
            add_one(&a[i]);
}

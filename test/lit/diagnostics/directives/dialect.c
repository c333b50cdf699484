// PGI's forms compile, with a warning only where their meaning is a guess. In strict mode each is an error.
// RUN: %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LENIENT --implicit-check-not=warning:
// RUN: not %accc -ta=multicore -acc=strict -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=STRICT --implicit-check-not=error:

// STRICT: :[[@LINE+1]]:13: error: 'routine' with no level of parallelism is not standard OpenACC; add 'seq'
#pragma acc routine
double twice(double x)
{
    return 2 * x;
}

void old_spellings(double *a, int n)
{
    // STRICT: :[[@LINE+1]]:13: error: 'region' is not standard OpenACC; write 'kernels'
#pragma acc region pcopy(a[0:n])
    // STRICT: :[[@LINE+1]]:13: error: 'for' is not standard OpenACC; write 'loop'
#pragma acc for independent
    for (int i = 0; i < n; i++)
        a[i] = twice(a[i]);
}

void sizes(double a[64], int n)
{
    double t;
    // STRICT: :[[@LINE+2]]:27: error: a size for 'vector' outside 'kernels' is not standard OpenACC
    // STRICT: :[[@LINE+1]]:43: error: taking the bounds of parameter 'a' from its declaration is not standard OpenACC
#pragma acc parallel loop vector(32) copy(a)
    for (int i = 0; i < n; i++)
        a[i] = 0;
    // LENIENT: :[[@LINE+2]]:32: warning: a tile size that is not constant is not standard OpenACC, and is taken as '*'
    // STRICT: :[[@LINE+1]]:32: error: a tile size that is not constant is not standard OpenACC; write a constant
#pragma acc parallel loop tile(n) copy(a[0:n])
    for (int i = 0; i < n; i++)
        a[i] = 0;
    t = 1;
    // LENIENT: :[[@LINE+2]]:31: warning: 't' in both 'private' and 'firstprivate' {{.*}} is taken as 'firstprivate'
    // STRICT: :[[@LINE+1]]:31: error: 't' in both 'private' and 'firstprivate' is not standard OpenACC
#pragma acc serial private(t) firstprivate(t) copy(a[0:n])
    a[0] = t;
}

// A subscript is a length unless the program shows that it can be an element.
void subscripts(double *a, double *b, double **rows, int n)
{
    // LENIENT: :[[@LINE+1]]:32: warning: the subscript in 'a[n]' is taken as a length, as PGI takes it
#pragma acc parallel loop copy(a[n])
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc serial copy(b[n])
    b[n] = 0;
    for (int i = 0; i < n; i++) {
#pragma acc enter data copyin(rows[i])
    }
}

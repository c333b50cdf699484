// -Minfo says which loops of a routine get a gang's lanes, and why none do.
// RUN: %accc -ta=opencl -O2 -Minfo -c %s -o %t.o 2>&1 | FileCheck %s

#pragma acc routine vector
void elsewhere(int n, float *row);

// CHECK-LABEL: clear:
// CHECK: [[#CLEAR:@LINE+5]], #pragma acc loop vector
#pragma acc routine vector
static void clear(int n, float *row)
{
#pragma acc loop
    for (int j = 0; j < n; j++)
        row[j] = 0;
}

// CHECK-LABEL: twice:
// CHECK: [[@LINE+5]], The gang's lanes call 'elsewhere' together
// CHECK-NEXT: [[@LINE+5]], The gang's lanes call 'clear' together
#pragma acc routine worker
void twice(int n, float *row)
{
    elsewhere(n, row);
    clear(n, row);
}

// CHECK-LABEL: jumps:
// CHECK: Runs in one lane of each gang, because it has a label outside its innermost parallel loops
// CHECK-NEXT: #pragma acc loop seq
#pragma acc routine vector
static void jumps(int n, float *row)
{
    if (n == 3)
        goto end;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] = 0;
end:;
}

// CHECK-LABEL: whole:
// CHECK: [[@LINE+5]], #pragma acc loop gang, vector
#pragma acc routine gang
void whole(int n, float *a)
{
#pragma acc loop gang
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

// The bins may be the calling gang's own.
// CHECK-LABEL: tally:
// CHECK: [[@LINE+5]], #pragma acc loop gang{{$}}
#pragma acc routine gang
void tally(int n, const int *keys, int *bins)
{
#pragma acc loop gang
    for (int i = 0; i < n; i++)
        bins[keys[i]]++;
}

// CHECK-LABEL: callers:
void callers(int n, float *a)
{
#pragma acc data present(a)
    {
        // CHECK: [[@LINE+3]], #pragma acc loop gang{{$}}
        // CHECK-NEXT: [[@LINE+3]], The gang's lanes call 'elsewhere' together
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            elsewhere(n, a + i * n);
        // CHECK: [[@LINE+4]], #pragma acc loop gang{{$}}
        // CHECK-NEXT: [[#CLEAR]], #pragma acc loop vector
        // CHECK-NOT: together
#pragma acc parallel loop gang
        for (int i = 0; i < n; i++) {
            clear(n, a + i * n);
            a[i * n] = 1;
        }
        // CHECK: [[@LINE+3]], #pragma acc loop gang, vector
        // CHECK-NOT: together
#pragma acc parallel loop gang vector
        for (int i = 0; i < n; i++)
            elsewhere(n, a + i * n);
        // CHECK: [[@LINE+3]], #pragma acc loop gang, vector
        // CHECK-NOT: together
#pragma acc parallel loop gang
        for (int i = 0; i < n; i++)
            jumps(n, a + i * n);
        // CHECK: Generating OpenCL code for one thread
        // CHECK-NOT: together
#pragma acc serial
        elsewhere(n, a);
    }
}

static int shifts[4];

#pragma acc routine vector
static float heavy(int n, const float *row)
{
    float sum = 0;
#pragma acc loop reduction(+:sum)
    for (int j = 0; j < n; j++)
        sum += __builtin_expf(row[j]);
    return sum + shifts[n % 4];
}

/* One work-item loses little by computing such a loop alone, if there are enough of them. */
// CHECK-LABEL: many_rows:
// CHECK: [[@LINE+6]], #pragma acc loop gang, vector
// CHECK: Generating OpenCL code for when the outer loops cannot fill the device
// CHECK: [[@LINE+5]], The gang's lanes call 'heavy' together
void many_rows(int rows, int n, const float *a, float *sums)
{
#pragma acc parallel loop gang present(a, sums)
    for (int i = 0; i < rows; i++)
        sums[i] = heavy(n, a + i * n);
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

struct cell {
    double *values;
};

void malformed(double *a, struct cell *cells, int n, double sum)
{
    // CHECK: :[[@LINE+1]]:24: error: this '(' is never closed; a directive continues on the next line only after
#pragma acc update self(a[0:n]
    // CHECK: :[[@LINE+1]]:20: error: 'self' needs an argument in parentheses
#pragma acc update self
    // CHECK: :[[@LINE+1]]:25: error: expected a variable in 'self', but found ')'
#pragma acc update self()
    // CHECK: :[[@LINE+1]]:27: error: expected ',' in 'self', but found 'sum'
#pragma acc update self(n sum)
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: expected a subarray of the form '[start:length]' in 'self'
#pragma acc update self(a[0:n:2])
    // CHECK: :[[@LINE+1]]:35: error: a member of a subarray cannot be named
#pragma acc update self(cells[0:n].values[0:n])
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'finalize' takes no argument here
#pragma acc exit data delete(sum) finalize(1)
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: expected ':' and a list of queues in 'wait'
#pragma acc wait(devnum: 0)
    // CHECK: :[[@LINE+1]]:32: error: expected one of the operators + * max min & | ^ && || in 'reduction', but found '/'
#pragma acc parallel reduction(/: sum)
    sum /= 2;
    // CHECK: :[[@LINE+1]]:30: error: expected 'none' or 'present' in 'default', but found 'shared'
#pragma acc parallel default(shared)
    sum = 0;
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'gang' has this argument already
#pragma acc kernels loop gang(dim: 1, dim: 2)
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: expected the name of a C function in 'bind'
#pragma acc routine seq bind("not a name")
void bound(void);

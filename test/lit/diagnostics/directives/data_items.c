// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

enum { SIZE = 8 };
extern double unsized[];
double global[SIZE];

struct flags {
    unsigned ready : 1;
};

// CHECK: :[[@LINE+1]]:29: error: 'global' cannot be in 'declare present' outside a function; use 'create' or 'copyin'
#pragma acc declare present(global)

void items(double *p, double **rows, void *bytes, int n, struct flags flags)
{
    // CHECK: :[[@LINE+1]]:25: error: 'SIZE' is not a variable, a member or a subarray, so it cannot be in 'self'
#pragma acc update self(SIZE)
    // CHECK: :[[@LINE+1]]:25: error: 'n[0:1]' has bounds, but is neither an array nor a pointer
#pragma acc update self(n[0:1])
    // CHECK: :[[@LINE+1]]:25: error: 'p[0:n][0:n]' has more dimensions than its variable
#pragma acc update self(p[0:n][0:n])
    // CHECK: :[[@LINE+1]]:34: error: the length of 'rows[0:n][:]' is not known; write it after the ':'
#pragma acc update self(rows[0:n][:])
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: a subarray's bounds must be integers, but 'rows' is not
#pragma acc update self(p[0:rows])
    // CHECK: :[[@LINE+1]]:26: error: 'p[0:-1]' has a negative length
#pragma acc update self(p[0:-1])
    // CHECK: :[[@LINE+1]]:31: warning: 'global[1:SIZE]' goes outside an array of 8 elements
#pragma acc update self(global[1:SIZE])
    // CHECK: :[[@LINE+1]]:25: error: 'bytes[0:n]' has elements of unknown size
#pragma acc update self(bytes[0:n])
    // CHECK: :[[@LINE+1]]:25: error: 'unsized' has no known size here; give its bounds
#pragma acc update self(unsized)
    // CHECK: :[[@LINE+1]]:25: error: 'flags.ready' is a bit-field
#pragma acc update self(flags.ready)
    // CHECK: :[[@LINE+1]]:31: error: 'global' is not a pointer, so it cannot be in 'attach'
#pragma acc enter data attach(global)
    // CHECK: :[[@LINE+1]]:26: error: 'n' is local, and 'link' is for global variables
#pragma acc declare link(n)
}

void changed_bound(int n, double a[n])
{
    n /= 2;
    // CHECK: :[[@LINE+1]]:31: error: the bound that 'a' is declared with may have changed by here; write 'a[0:length]'
#pragma acc enter data copyin(a)
}

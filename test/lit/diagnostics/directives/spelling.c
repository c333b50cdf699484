// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

void misspelt(int *a, int n)
{
    // CHECK: spelling.c:[[@LINE+3]]:13: error: unknown directive 'paralel loop'; did you mean 'parallel loop'?
    // CHECK-NEXT: {{^}}#pragma acc paralel loop
    // CHECK-NEXT: {{^            \^$}}
#pragma acc paralel loop
    for (int i = 0; i < n; i++)
        a[i] = 0;
    // CHECK: :[[@LINE+1]]:13: error: unknown directive 'enter'; did you mean 'enter data'?
#pragma acc enter copyin(a[0:n])
    // CHECK: :[[@LINE+1]]:13: error: unknown directive 'frobnicate'{{$}}
#pragma acc frobnicate
    // CHECK: :[[@LINE+1]]:13: error: C has no 'end' directive
#pragma acc end parallel
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: expected the name of a directive
#pragma acc
    // CHECK: :[[@LINE+2]]:22: error: unknown clause 'lop' on 'parallel'; did you mean 'loop'?
    // CHECK: :[[@LINE+1]]:26: error: unknown clause 'copyni' on 'parallel'; did you mean 'copyin'?
#pragma acc parallel lop copyni(a[0:n])
    a[0] = 0;
    // CHECK: :[[@LINE+2]]:9: error: unknown clause 'asnyc' on 'update'; did you mean 'async'?
#pragma acc update self(a[0:n]) \
        asnyc(1)
    // CHECK: :[[@LINE+1]]:26: error: 'zeros' is not a modifier of 'copyout'; did you mean 'zero'?
#pragma acc data copyout(zeros: a[0:n])
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:17: error: unknown device type 'nvida'; did you mean 'nvidia'?
#pragma acc set device_type(nvida)
}

// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

void combinations(double *a, int n)
{
    // CHECK: :[[@LINE+1]]:22: error: 'gang' is not allowed on 'parallel'; write 'parallel loop', or put it on a 'loop'
#pragma acc parallel gang
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:24: error: 'copy' is not allowed on 'enter data'; use 'copyin' on 'enter data'
#pragma acc enter data copy(a[0:n])
    // CHECK: :[[@LINE+1]]:20: error: 'num_gangs' is not allowed on 'serial'
#pragma acc serial num_gangs(2)
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:28: error: 'if' may appear only once on a directive
#pragma acc parallel if(n) if(n > 1)
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:31: error: 'vector' cannot be used with 'seq'; keep one of them
#pragma acc parallel loop seq vector
    for (int i = 0; i < n; i++)
        a[i] = 0;
    // CHECK: :[[@LINE+1]]:25: error: 'write' cannot be used with 'read'
#pragma acc atomic read write
    a[0] = a[1];
    // CHECK: :[[@LINE+1]]:42: error: 'copy' cannot depend on the device type; move it before 'device_type'
#pragma acc parallel device_type(nvidia) copy(a[0:n])
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:13: error: 'update' needs a 'self' or 'device' clause
#pragma acc update async
    // CHECK: :[[@LINE+1]]:13: error: 'exit data' needs a 'copyout', 'delete' or 'detach' clause
#pragma acc exit data finalize
    // CHECK: :[[@LINE+1]]:17: error: 'set' takes one device type
#pragma acc set device_type(host, nvidia)
}

// CHECK: :[[@LINE+1]]:26: error: 'vector' cannot be used with 'gang'
#pragma acc routine gang vector
void two_levels(void);

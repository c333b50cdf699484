// Mistakes with data, which show on the multicore target too.
// RUN: %accc -acc=check -ta=opencl,multicore -O0 %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore not %t 2>&1 | FileCheck %s --implicit-check-not=error --implicit-check-not=warning
// RUN: env ACC_DEVICE_TYPE=opencl not %t 2>&1 | FileCheck %s --implicit-check-not=error --implicit-check-not=warning
// Data that is still mapped is worth only a warning.
// RUN: env ACC_CHECK=nostale,nounwritten %t 2>&1 | FileCheck %s --check-prefix=MAPPED --implicit-check-not=error
// RUN: env ACC_CHECK=nostale,nounwritten,nomapped %t 2>&1 | count 0
// MAPPED-COUNT-2: warning:
#include <openacc.h>

enum { N = 100 };
static int a[N], b[N];

static int scale;
#pragma acc declare create(scale)

#pragma acc routine seq
static int scaled(int value)
{
    // CHECK: data.c:[[@LINE+1]]: error: 'scale' is read in iteration i = 0, but the device's copy is stale
    return scale * value;
}

static void forgets_a_global(void)
{
    scale = 3;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[i] = scaled(i);
}

static void forgets_an_element(void)
{
#pragma acc data copyin(a)
    {
        a[7] = a[42] = 1;
#pragma acc update device(a[7 : 1])
        // CHECK: data.c:[[@LINE+5]]: error: 'a[42]' is read in iteration i = 42, but the device's copy is stale: the host has changed it since [acc_check_stale]
        // CHECK-NEXT: data.c:[[@LINE-5]]: note: 'a' is mapped here
        // CHECK-NEXT: note: add 'update device'
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            b[i] = a[i];
    }
}

static void resets_only_the_hosts(void)
{
    int total = 0;
#pragma acc data copy(total)
    for (int step = 0; step < 3; step++) {
        total = 0;
        // CHECK: data.c:[[@LINE+3]]: error: 'total' is read in iteration i = 0, but the device's copy is stale
#pragma acc parallel loop reduction(+ : total) async
        for (int i = 0; i < N; i++)
            total += i;
#pragma acc update self(total) async
#pragma acc wait
    }
}

static void reads_past_what_it_wrote(void)
{
    char letters[N];
#pragma acc data create(letters)
    {
#pragma acc parallel loop
        for (int i = 0; i < N - 1; i++)
            letters[i] = 'Z';
        // CHECK: data.c:[[@LINE+4]]: error: 'letters[99]' is read in iteration i = 99, but the device's copy has never been written [acc_check_unwritten]
        // CHECK-NEXT: data.c:[[@LINE-6]]: note: 'letters' is mapped here
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            b[i] = letters[i];
    }
}

static void adds_to_copyout(void)
{
    // CHECK: data.c:[[@LINE+3]]: error: 'b[0]' is read in iteration i = 0, but the device's copy has never been written
#pragma acc parallel loop copyout(b)
    for (int i = 0; i < N; i++)
        b[i] += i;
}

int main(void)
{
    forgets_a_global();
    forgets_an_element();
    resets_only_the_hosts();
    reads_past_what_it_wrote();
    adds_to_copyout();
    // CHECK-DAG: data.c:[[@LINE+1]]: warning: 'a[0:10]' (40 bytes) is still mapped on {{.*}} at exit [acc_check_mapped]
#pragma acc enter data copyin(a[0 : 10])
    // CHECK-DAG: acc_create: warning: {{.*}} (400 bytes) is still mapped
    acc_create(b, sizeof b);
    // CHECK: libacc: -acc=check found 5 mistakes
    return 0;
}

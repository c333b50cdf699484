// An access outside the device's data ends the program before the kernel can make it.
// RUN: %accc -acc=check -ta=opencl,multicore -O0 %s -o %t
// DEFINE: %{both} = sh -c 'for type in multicore opencl; do ACC_DEVICE_TYPE=$type not $0 $1 2>&1 | FileCheck %s --check-prefix=$2 || exit; done' %t
// RUN: %{both} after AFTER
// RUN: %{both} before BEFORE
// RUN: %{both} routine ROUTINE
// RUN: %{both} member MEMBER
// RUN: %{both} local LOCAL
// Data that no clause names stays the host's on the multicore target, unless separate memory was asked for. absent.c
// tests the report that it gets there.
// RUN: env ACC_DEVICE_TYPE=multicore ACC_CHECK=noabsent %t unnamed 2>&1 | count 0
// RUN: env ACC_DEVICE_TYPE=opencl not %t unnamed 2>&1 | FileCheck %s --check-prefix=UNNAMED
// RUN: %accc -acc=check -ta=multicore:separate -O0 %s -o %t.separate
// RUN: not %t.separate unnamed 2>&1 | FileCheck %s --check-prefix=UNNAMED
#include <string.h>

enum { N = 100 };
static double a[N], b[N];
static struct {
    double *values;
} holder = {a};

#pragma acc routine seq
static double next(const double *values, int i)
{
    // ROUTINE: bounds.c:[[@LINE+1]]: error: 'values[50]' in iteration i = 49 is outside the mapped section of 'values'
    return values[i + 1];
}

static void stray(const char *how)
{
    if (!strcmp(how, "after")) {
        // AFTER: bounds.c:[[@LINE+4]]: error: 'a[60]' in iteration i = 60 is outside the mapped section of 'a'
        // AFTER-NEXT: bounds.c:[[@LINE+1]]: note: 'a[10:50]' is mapped here, with 400 bytes; the access is just past their end
#pragma acc parallel loop copy(a[10 : 50])
        for (int i = 10; i <= 60; i++)
            a[i] = i;
    } else if (!strcmp(how, "before")) {
        // BEFORE: bounds.c:[[@LINE+4]]: error: 'a[9]' in iteration i = 10 is outside the mapped section of 'a'
        // BEFORE-NEXT: the access is 8 bytes before their start
#pragma acc parallel loop copyin(a[10 : 50])
        for (int i = 10; i < 60; i++)
            b[i] = a[i - 1];
    } else if (!strcmp(how, "routine")) {
#pragma acc parallel loop copyin(a[0 : 50])
        for (int i = 0; i < 50; i++)
            b[i] = next(a, i);
    } else if (!strcmp(how, "local")) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            double pair[2] = {0, 1};
            // LOCAL: error: 'values[2]' in iteration i = 1 is outside the memory of 'values'
            b[i] = next(pair, i);
        }
    }
}

static void follow_member(void)
{
    // MEMBER: bounds.c:[[@LINE+3]]: error: 'holder.values[0]' in iteration i = 0 is at 0x{{[0-9a-f]+}}, which is not present on the device
#pragma acc parallel loop copyin(holder) copy(a)
    for (int i = 0; i < N; i++)
        holder.values[i] = a[i] + 1;
}

static int follow_unnamed(void)
{
    // UNNAMED: bounds.c:[[@LINE+3]]: error: 'holder.values[0]' {{.*}} is not present on the device
#pragma acc parallel loop copyin(holder)
    for (int i = 0; i < N; i++)
        holder.values[i] = i;
    return a[N - 1] != N - 1;
}

int main(int count, char **words)
{
    const char *how = words[count - 1];
    stray(how);
    if (!strcmp(how, "member"))
        follow_member();
    return strcmp(how, "unnamed") ? 0 : follow_unnamed();
}

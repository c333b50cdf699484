// In a long block, the analysis of a variable skips the statements that cannot matter to it. Each function here has one
// that does, far from the loop that assigns `t`, and `t` must have its last value wherever that may be read.
// RUN: %{run-everywhere}
// RUN: %accc -acc -Minfo -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not="last value needed"
#include <assert.h>

enum { N = 100 };
static int a[N], count, global;

// clang-format off
#define FOUR count++; count++; count++; count++;
#define FILLER FOUR FOUR FOUR FOUR
#define LOOP(t) for (int i = 0; i < N; i++) if (i % 7 == 0) { t = i; a[i] = t; }
// clang-format on

static int read_global(void)
{
    return global;
}

// CHECK-LABEL: overwritten:
// CHECK: Generating implicit private(t)
static int overwritten(void)
{
    int t = -1;
#pragma acc kernels
    LOOP(t)
    FILLER
    t = 5;
    FILLER
    return t;
}

// CHECK-LABEL: perhaps_overwritten:
// CHECK: last value needed after loop for 't'
static int perhaps_overwritten(int is_overwritten)
{
    int t = -1;
#pragma acc kernels
    LOOP(t)
    FILLER
    if (is_overwritten)
        t = 5;
    if (is_overwritten)
        t = 6;
    return t;
}

// CHECK-LABEL: left_by_return:
// CHECK: Generating implicit private(t)
static int left_by_return(int is_run)
{
    int t = -1;
    if (is_run) {
#pragma acc kernels
        LOOP(t)
        FILLER
        return 0;
    }
    return t;
}

// CHECK-LABEL: left_by_goto:
// CHECK: last value needed after loop for 't'
static int left_by_goto(int jumps)
{
    int t = -1;
#pragma acc kernels
    LOOP(t)
    FILLER
    if (jumps)
        goto end;
    t = 5;
end:
    FILLER
    return t;
}

// CHECK-LABEL: left_by_break:
// CHECK: last value needed after loop for 't'
static int left_by_break(int breaks)
{
    int t = -1;
    do {
#pragma acc kernels
        LOOP(t)
        FILLER
        if (breaks)
            break;
        t = 5;
    } while (0);
    return t;
}

// CHECK-LABEL: read_next_time:
// CHECK: last value needed after loop for 't'
static int read_next_time(int rounds)
{
    int t = -1, seen = 0;
#pragma acc kernels
    while (rounds--) {
        seen = t;
        FILLER
        LOOP(t)
    }
    return seen;
}

// CHECK-LABEL: read_through_pointer:
// CHECK: last value needed after loop for 't'
static int read_through_pointer(void)
{
    int t = -1, *pointer = &t;
#pragma acc kernels
    LOOP(t)
    FILLER
    return *pointer;
}

// CHECK-LABEL: read_by_callee:
// CHECK: last value needed after loop for 'global'
static int read_by_callee(void)
{
#pragma acc kernels
    LOOP(global)
    FILLER
    return read_global();
}

// CHECK-LABEL: partly_overwritten:
// CHECK-NOT: private(w)
static int partly_overwritten(void)
{
    int w[2] = {0};
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        w[0] = w[1] = i;
        a[i] = w[0];
    }
    FILLER
    w[0] = 5;
    w[0] = 6;
    return w[0] + w[1];
}

// CHECK-LABEL: wholly_overwritten:
// CHECK: Generating implicit private(w)
static int wholly_overwritten(void)
{
    int w[2] = {0};
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        w[0] = w[1] = i;
        a[i] = w[0];
    }
    FILLER
    w[0] = 5;
    w[1] = 6;
    return w[0] + w[1];
}

int main(void)
{
    assert(overwritten() == 5);
    assert(perhaps_overwritten(0) == 98);
    assert(left_by_return(1) == 0);
    assert(left_by_goto(1) == 98);
    assert(left_by_break(1) == 98);
    assert(read_next_time(2) == 98);
    assert(read_through_pointer() == 98);
    assert(read_by_callee() == 98);
    assert(partly_overwritten() == 105);
    assert(wholly_overwritten() == 11);
    return 0;
}

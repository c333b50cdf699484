// RUN: %accc -ta=multicore:separate %{warnings} %s -o %t && %t
// RUN: %accc -ta=opencl %{warnings} %s -o %t && %t
// What each data clause and modifier moves, on devices with their own memory.
#include "../Inputs/check.h"

#include <openacc.h>

enum { N = 100 };
static int a[N], b[N];

static void fill(int *array, int value)
{
    for (int i = 0; i < N; i++)
        array[i] = value;
}

static void structured(void)
{
    int scratch[N], zeroed[N];
    fill(a, 1), fill(b, 2), fill(scratch, 3), fill(zeroed, 4);
#pragma acc data copyin(readonly: a) copy(b[10:20]) create(scratch) copyout(zero: zeroed)
    {
        a[10] = 50;
#pragma acc parallel loop default(present)
        for (int i = 10; i < 30; i++) {
            scratch[i] = a[i] + b[i];
            b[i] = scratch[i];
            zeroed[i] += 7;
        }
        EXPECT(b[10] == 2);
    }
    EXPECT_EACH(N, b[i] == (i >= 10 && i < 30 ? 3 : 2) && scratch[i] == 3 && zeroed[i] == (b[i] == 3 ? 7 : 0));
    EXPECT(!acc_is_present(a, sizeof a));
}

static void modifiers(void)
{
    fill(a, 1);
#pragma acc data copyin(a)
    {
        fill(a, 2);
#pragma acc parallel loop copy(always: a)
        for (int i = 0; i < N; i++)
            a[i] += 10;
        EXPECT(a[0] == 12);
        fill(a, 3);
#pragma acc parallel loop copy(alwaysin: a)
        for (int i = 0; i < N; i++)
            a[i] += 10;
        EXPECT(a[0] == 3);
#pragma acc parallel loop copy(alwaysout: a)
        for (int i = 0; i < N; i++)
            a[i] += 10;
        EXPECT(a[0] == 23);
    }
    fill(b, 5);
#pragma acc data copyin(capture: b)
    {
        fill(b, 6);
#pragma acc parallel loop copyout(a)
        for (int i = 0; i < N; i++)
            a[i] = b[i];
    }
    EXPECT(a[N - 1] == 5);
}

static void dynamic(void)
{
    fill(a, 1);
#pragma acc enter data copyin(a) create(zero: b)
#pragma acc enter data copyin(a)
#pragma acc parallel loop present(a, b)
    for (int i = 0; i < N; i++)
        b[i] += a[i] = 9;
#pragma acc update self(a[0:5])
    EXPECT(a[4] == 9 && a[5] == 1);
    a[5] = 8;
#pragma acc update device(a[5:1]) if (a[5] == 8)
#pragma acc exit data copyout(a, b)
    EXPECT(a[6] == 1 && b[0] == 9 && acc_is_present(a, sizeof a));
#pragma acc enter data create(a)
#pragma acc exit data copyout(a) finalize
    EXPECT(a[5] == 8 && a[6] == 9 && !acc_is_present(a, sizeof a));
#pragma acc update self(a) if_present
#pragma acc exit data delete(a)
}

static int is_on_caller(void)
{
    return !acc_on_device(acc_device_not_host) && !acc_on_device(acc_device_multicore);
}

static void conditions(int no)
{
    int on_host[3] = {0}, *absent = b;
#pragma acc parallel if (no) num_gangs(1)
    on_host[0] = is_on_caller();
#pragma acc serial self(!no)
    on_host[1] = is_on_caller();
#pragma acc serial no_create(absent[0:N]) self(no)
    on_host[2] = no ? absent[0] : is_on_caller();
    EXPECT(on_host[0] && on_host[1] && !on_host[2]);
#pragma acc data copy(a) if (no)
    EXPECT(!acc_is_present(a, sizeof a));
}

static void device_pointers(void)
{
    int *raw = acc_malloc(sizeof a), *used = NULL, *unmapped = b;
#pragma acc data copyout(a)
    {
#pragma acc host_data use_device(a)
        used = a;
#pragma acc host_data use_device(unmapped) if_present
        EXPECT(unmapped == b);
        EXPECT(used == acc_deviceptr(a) && used != a && acc_hostptr(used + 3) == a + 3);
#pragma acc parallel loop deviceptr(raw, used)
        for (int i = 0; i < N; i++)
            used[i] = raw[i] = i;
    }
    acc_memcpy_from_device(b, raw + 1, sizeof b - sizeof *b);
    EXPECT_EACH(N - 1, a[i] == i && b[i] == i + 1);
    acc_free(raw);
}

int main(void)
{
    structured();
    modifiers();
    dynamic();
    conditions(0);
    device_pointers();
    return failures;
}

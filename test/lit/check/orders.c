// Results that rightly depend on the order of iterations, on the gangs, or on rounding get no report.
// RUN: %accc -acc=check -ta=opencl,multicore -O1 %{warnings} %s -o %t -lm
// RUN: env ACC_CHECK=strict ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=3 %t 2>&1 | FileCheck %s --match-full-lines
// RUN: env ACC_CHECK=strict ACC_DEVICE_TYPE=opencl ACC_OPENCL_LANES=16 %t 2>&1 | FileCheck %s --match-full-lines
// CHECK-NOT: {{.}}
// CHECK: printed once
// CHECK-NEXT: done
// CHECK-NOT: {{.}}
#include "../Inputs/check.h"

#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 20000 };
static float x[N], y[N];
static int list[N], bins[16];

static void atomics(void)
{
    int count = 0, last = -1, mixed = 1;
    float total = 0;
#pragma acc parallel loop copy(count) copyout(list)
    for (int i = 0; i < N; i++) {
        int ticket;
#pragma acc atomic capture
        ticket = count++;
        list[ticket] = i;
    }
#pragma acc parallel loop copy(last, mixed, total)
    for (int i = N - 1; i >= 0; i--) {
#pragma acc atomic write
        last = i;
#pragma acc atomic
        mixed = i - mixed;
#pragma acc atomic
        total += x[i] * 1e6F;
#pragma acc atomic
        bins[i % 16]++;
    }
    EXPECT(count == N && last >= 0 && bins[3] == N / 16);
}

static void flags(void)
{
    int found = 0;
#pragma acc parallel loop copy(found)
    for (int i = 0; i < N; i++) {
        if (!found && i % 7 == 3)
            found = 1;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        bins[list[i] % 16] = list[i] % 16;
    EXPECT(found && bins[5] == 5);
}

static void rounding(void)
{
    float sum = 0;
    /* The terms cancel, so the error is large beside the result. */
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < N; i++)
        sum += i % 2 ? 1000.1F + x[i] : -1000.1F;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        y[i] = sinf(x[i]) * sinf(x[i]) + cosf(x[i]) * cosf(x[i]) - 1;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        list[i] = (int)(1e7F * expf(x[i])) + (powf(x[i], 2) < x[i] * x[i]);
    EXPECT(isfinite(sum) && fabsf(y[9]) < 1e-5F);
}

static void gangs(void)
{
    int gang_count = 0, total = 0;
#pragma acc parallel num_gangs(5) reduction(+:gang_count) copy(total)
    {
        int own = 0;
        gang_count++;
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            list[i] = own++;
#pragma acc atomic
        total += own;
    }
    EXPECT(gang_count == 5 && total == N);
}

static void objects(void)
{
    struct record {
        char tag;
        double value, spare;
        float *place;
        unsigned low : 3, high : 7;
    } records[50], copies[50];
#pragma acc data create(records) copyin(x)
    {
#pragma acc parallel loop
        for (int i = 0; i < 50; i++) {
            struct record record;
            int *block = malloc(4 * sizeof *block);
            memset(block, 0, 4 * sizeof *block);
            record.tag = (char)strlen("four");
            record.value = block[i % 4] + (acc_on_device(acc_device_not_host) || acc_on_device(acc_device_multicore));
            record.place = &x[i];
            records[i] = record;
            records[i].high = 100;
            free(block);
        }
#pragma acc parallel loop copyout(copies)
        for (int i = 0; i < 50; i++) {
            copies[i] = records[i];
            if (i == 7)
                printf("printed once\n");
        }
    }
    EXPECT(copies[49].tag == 4 && copies[49].value == 1 && copies[49].high == 100);
}

static void unseen_writes(void)
{
    char text[16];
#pragma acc data create(text) copyin(x)
    {
        acc_memcpy_to_device(acc_deviceptr(text), "ZZ is a pattern", sizeof text);
        x[3] = 5;
        acc_memcpy_to_device(acc_deviceptr(x), x, sizeof x);
#pragma acc parallel loop
        for (int i = 0; i < 16; i++)
            y[i] = x[i] + (float)text[i];
    }
    EXPECT(y[3] == 5 + 'i');
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = (float)(i % 1000) / 777;
    atomics();
    flags();
    rounding();
    gangs();
    objects();
    unseen_writes();
    puts(failures ? "wrong" : "done");
    return 0;
}

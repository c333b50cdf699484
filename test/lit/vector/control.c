// RUN: bash %S/Inputs/machines.sh %accc %s %t
// RUN: %accc -ta=multicore -steps=lanes -dump=schedule -fsyntax-only %s | FileCheck %s --implicit-check-not="no SIMD"
// Lanes go through branches, loops, jumps and routines. One that is not active touches nothing and traps on nothing.
#include "Inputs/digest.h"

#include <assert.h>
#include <limits.h>

// CHECK: share i among gangs and lanes
static void guarded(int n)
{
    const double *nowhere = NULL;
    int zero = n < 0;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        if (keys[i] > 1000)
            y[i] = *nowhere + nowhere[i] + nowhere[keys[i]] + n / zero;
        else if (keys[i] % 5)
            counts[i] = (keys[i] == 1 ? 1 : INT_MIN) / (keys[i] % 5 == 1 ? 3 : -keys[i] % 5) + (i ? keys[i - 1] : 0);
        assert(keys[i] >= 0);
    }
}

// CHECK: share i among gangs and lanes
static void leaves_at_different_times(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        unsigned value = (unsigned)keys[i] + 1;
        int steps = 0, k;
        while (value != 1) {
            value = value % 2 ? 3 * value + 1 : value / 2;
            if (++steps == 60)
                break;
        }
        for (k = 0; k < keys[i] % 9; k++) {
            if (x[i + k] < 0)
                continue;
            do
                y[i] += x[i + k];
            while (y[i] < 20 && x[i + k] > 0);
        }
        counts[i] = steps * 100 + k;
    }
}

// CHECK: share i among gangs and lanes
static void switches(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < n % 5; k++) {
            switch (k ? keys[i + k] % 8 : n % 3) {
            case 0:
                continue;
            default:
                y[i] += 1;
                __attribute__((fallthrough));
            case 2 ... 4:
                if (keys[i] > 50)
                    break;
                y[i] *= 2;
            }
            counts[i]++;
        }
    }
}

static int limit = 70;

#pragma acc routine seq
static int search(const int *list, int length, int *looked)
{
    for (int at = 0; at < length; at++) {
        ++*looked;
        for (int twice = 0; twice < 2; twice++)
            if (list[at] + twice > limit)
                return at;
    }
    return -1;
}

// CHECK: share i among gangs and lanes
static void returns_from_loops(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        int limit = i % 7, looked = 0;
        counts[i] = search(keys + 3 * i, limit, &looked) + 10 * search(keys, n % 9, &looked);
        y[i] = looked;
    }
}

// CHECK: share i among gangs and lanes
static void raises_a_flag(int n)
{
    int flags[2] = {0, 0};
#pragma acc parallel loop copy(flags)
    for (int i = 0; i < n; i++) {
        if (keys[i] == 100)
            flags[0] = 1;
        if (keys[i] > 100)
            flags[1] = 1;
    }
    counts[0] = flags[0] + 2 * flags[1];
}

// CHECK: share i among gangs and lanes
static void meets_in_atomics(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        counts[keys[i] % 3]++;
        if (i % 2) {
#pragma acc atomic
            y[keys[i] % 2] = x[i] - 2 * x[i] + y[keys[i] % 2];
        }
    }
}

// CHECK: share i among gangs and lanes
static void leaves_last_value(int n)
{
    double last = -1;
#pragma acc kernels copy(last)
    for (int i = 0; i < n; i++) {
        last = x[i] * 2;
        y[i] = last + 1;
    }
    y[n] = last;
}

int main(void)
{
    RUN(guarded);
    RUN(leaves_at_different_times);
    RUN(switches);
    RUN(returns_from_loops);
    RUN(raises_a_flag);
    RUN(meets_in_atomics);
    RUN(leaves_last_value);
    return 0;
}

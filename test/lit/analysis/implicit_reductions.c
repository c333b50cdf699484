/* Reductions that no clause declares, and updates that only look like them. */
// RUN: %{compare}
// RUN: %{verdicts}
#include "Inputs/data.h"

#include <math.h>

enum { N = 1000 };

struct totals {
    double sum;
    int count;
};

static void every_form(int n, const double *a)
{
    double sum = 1, most = -1000, least = 1000, picked = 0, chosen = 0;
    unsigned product = 3, count = 2, all = ~0U, any = 0, parity = 0;
    int every = 1, some = 0;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        // CHECK: reduction(+:sum)
        sum -= a[i];
        // CHECK-NEXT: reduction(*:product)
        product *= i % 100 ? 1 : 2;
        // CHECK-NEXT: reduction(max:most)
        most = fmax(most, a[i]);
        // CHECK-NEXT: reduction(min:least)
        least = fmin(a[i], least);
        // CHECK-NEXT: reduction(min:picked)
        picked = picked > a[i] ? a[i] : picked;
        // CHECK-NEXT: reduction(max:chosen)
        if (a[i] > chosen)
            chosen = a[i];
        // CHECK-NEXT: reduction(+:count)
        if (a[i] > 0)
            count++;
        // CHECK-NEXT: reduction(&:all)
        all &= i | 0x11;
        // CHECK-NEXT: reduction(|:any)
        any |= i * 2;
        // CHECK-NEXT: reduction(^:parity)
        parity ^= i * 7;
        // CHECK-NEXT: reduction(&&:every)
        every = every && a[i] < 70;
        // CHECK-NEXT: reduction(||:some)
        some = some || a[i] == 5;
    }
    printf("%g %u %g %g %g %g\n", sum, product, most, least, picked, chosen);
    printf("%u %u %u %u %d %d\n", count, all, any, parity, every, some);
}

static void into_memory(int n, const double *a, double *total, struct totals *totals)
{
#pragma acc kernels
    // CHECK: [[#@LINE+1]], Loop is parallelizable if its arrays do not overlap
    for (int i = 0; i < n; i++) {
        // CHECK: reduction(+:*total)
        *total += a[i];
        // CHECK-NEXT: reduction(+:totals->sum)
        totals->sum += 2 * a[i];
        // CHECK-NEXT: reduction(+:totals->count)
        if (a[i] > 0)
            totals->count++;
    }
}

static void lookalikes(int n, double *a, double *optional)
{
    int truncated = 0;
    double running = 0;
#pragma acc kernels
    {
        // CHECK: [[#@LINE+1]], Loop carried scalar dependence for 'truncated'
        for (int i = 0; i < n; i++)
            truncated += a[i] / 4;
        // CHECK: [[#@LINE+1]], Loop carried scalar dependence for 'running'
        for (int i = 0; i < n; i++)
            a[i] = running += a[i];
        // CHECK: [[#@LINE+1]], {{.*}} carried dependence of 'optional'
        for (int i = 0; i < n; i++)
            if (optional)
                *optional += a[i];
    }
    printf("%d %g\n", truncated, running);
}

int main(void)
{
    double *a = numbers(N), total = 5;
    struct totals totals = {1, 2};
    every_form(N, a);
    into_memory(N, a, &total, &totals);
    into_memory(20, a, a + 10, &totals);
    into_memory(0, NULL, NULL, NULL);
    printf("%g %g %d\n", total, totals.sum, totals.count);
    lookalikes(N, a, NULL);
    show("a", a, N);
    return 0;
}

// RUN: %{fused}
// RUN: FileCheck %s < %t.report
// The host never sees that a kernel has been held back, and no kernel sees what the host does after its launch.
#include "Inputs/arrays.h"

#include <pthread.h>
#include <sched.h>

#define LOOP(statement) _Pragma("acc parallel loop") for (int i = 0; i < n; i++) statement

static double by_pointer(int n, double *a, double *b)
{
    double seen = 0;
    for (int step = 0; step < 3; step++) {
        LOOP(a[i] += b[i]);
        seen += a[n - 1];
        b[n / 2] = step;
        LOOP(b[i] += a[i]);
    }
    return seen;
}

struct settings {
    double scale;
    int shift;
    double *data;
};
static struct settings settings;
static double level;

static double by_name(int n, double *a, const double *scale, double *result)
{
    double seen = 0, own = 1;
    const double *to_own = &own;
    struct settings local = {2, 0, a};
    for (int step = 0; step < 3; step++) {
        LOOP(a[i] += *scale);
        level += 1;
        LOOP(a[i] += *to_own);
        own += 1;
        LOOP(a[i] += local.scale + settings.scale);
        local.scale += 1;
        LOOP(a[i] -= settings.scale);
        settings.scale += 3;
        LOOP(if (i == 0) result[i] = a[i]);
        seen += level;
    }
    return seen;
}

static double leaves_early(int n, double *a, double *b, int way)
{
    double largest = 0;
    for (int step = 0; step < 5; step++) {
        LOOP(a[i] += b[i]);
#pragma acc parallel loop reduction(max:largest)
        for (int i = 0; i < n; i++)
            largest = a[i] > largest ? a[i] : largest;
        LOOP(b[i] += a[i]);
        if (step == 2 && way == 0)
            break;
        if (step == 2 && way == 1)
            return largest;
        if (step == 2)
            goto out;
    }
    largest++;
out:
    return largest + b[n - 1];
}

static double with_output(int n, double *a, double *b)
{
    double seen = 0;
    for (int step = 1; step <= 20; step++) {
        // CHECK: host_code.c:[[@LINE+1]]: fused 14 launches
        LOOP(a[i] += b[i]);
        LOOP(b[i] -= a[i]);
        if (step < 0)
            seen++;
        else if (step == 7)
            printf("%g\n", b[n - 1]);
        else if (step % 8 == 0) {
#pragma acc update self(a[0:n])
            if (step > 10)
                seen += by_pointer(n, b, a);
            b[0] = a[1];
        }
        if (step == 19)
            return seen + a[n - 1];
    }
    return 0;
}

static void with_own_variables(int n, double *a, double *b)
{
    for (int step = 0; step < 3; step++) {
        double weights[2] = {step, 2}, least = 100;
        LOOP(a[i] += weights[i & 1]);
#pragma acc parallel loop reduction(min:least)
        for (int i = 0; i < n; i++)
            least = a[i] < least ? a[i] : least;
        LOOP(b[i] += a[i] + least);
    }
}

/* One kernel gives the next its bound, or a subscript. */
static void loaded_sizes(int n, double *a, double *b, int *shifts, struct settings *through)
{
    int count = 0;
    LOOP(a[i] += 1);
#pragma acc parallel loop reduction(+:count)
    for (int i = 0; i < n; i++)
        count += a[i] > 2;
#pragma acc parallel loop present(a[0:count])
    for (int i = 0; i < count; i++)
        b[i] += a[i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        shifts[i] = 1000;
        a[i] *= 2;
    }
    LOOP(b[i] = a[i + shifts[0]]);
    LOOP(through->data[i] = b[i + through->shift]);
    LOOP(b[i] += through->data[i + 1]);
}

static _Atomic int is_ready;

static void *read_when_ready(void *seen)
{
    while (!is_ready)
        sched_yield();
    *(double *)seen = second[COUNT - 1];
    is_ready = 2;
    return NULL;
}

static double tells_a_thread(int n, double *a, double *b)
{
    double seen;
    pthread_t thread;
    pthread_create(&thread, NULL, read_when_ready, &seen);
    LOOP(a[i] += 1);
    LOOP(b[i] += a[i]);
    is_ready = 1;
    while (is_ready != 2)
        continue;
    LOOP(a[i] += b[i]);
    pthread_join(thread, NULL);
    return seen;
}

static void with_queues(int n, double *a, double *b)
{
    LOOP(a[i] += 1);
    LOOP(b[i] += a[i]);
#pragma acc parallel loop async
    for (int i = 0; i < n; i++)
        a[i] = b[n - 1 - i];
#pragma acc wait
    LOOP(b[i] += a[i]);
#pragma acc parallel loop if (n < 0)
    for (int i = 0; i < n; i++)
        a[i] = b[n - 1 - i];
}

int main(void)
{
    static int shifts[COUNT];
    reset();
    show("by_pointer", by_pointer(COUNT, first, second));
    show("by_name", by_name(COUNT, first, &level, &level));
    for (int way = 0; way < 3; way++)
        show("leaves_early", leaves_early(COUNT, first, second, way));
    show("with_output", with_output(COUNT, first, second));
    with_own_variables(COUNT, first, second);
    show("with_own_variables", 0);
    loaded_sizes(COUNT - 2000, first, second, shifts, &(struct settings){0, 9, third});
    loaded_sizes(0, NULL, NULL, NULL, NULL);
    show("loaded_sizes", 0);
    show("tells_a_thread", tells_a_thread(COUNT, first, second));
    with_queues(COUNT, first, second);
    show("with_queues", 0);
    return 0;
}

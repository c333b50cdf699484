// A gang's lanes share the loops of worker, vector and gang routines. The routines are in another file, in this one
// where they may be inlined, and in this one where they are not.
// DEFINE: %{lanes} = env ACC_OPENCL_LANES=16
// PoCL's optimiser loses a reduction of which most lanes have no part.
// DEFINE: %{on-pocl} = %{lanes} POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable %t.opencl unconditional | diff %t.unconditional -
// DEFINE: %{simulate} = %{lanes} oclgrind --data-races %t.opencl simulated 2>&1 | grep -v 'warnings generated'
// REDEFINE: %{flags} = -O2 %S/Inputs/rows.c
// RUN: %{compare}
// RUN: %t.reference unconditional > %t.unconditional && %t.reference simulated > %t.simulated
// RUN: %{on-pocl}
// RUN: %if oclgrind %{ %{simulate} | diff %t.simulated - %}
// REDEFINE: %{flags} = -O2 -DSAME_FILE
// RUN: %{compare}
// RUN: %{on-pocl}
// RUN: %if oclgrind %{ %{simulate} | diff %t.simulated - %}
// RUN: %accc -ta=opencl -O0 -DSAME_FILE %s -o %t.opencl
// RUN: %if oclgrind %{ %{simulate} | diff %t.simulated - %}
#ifdef SAME_FILE
#include "Inputs/rows.c"
#else
#include "Inputs/rows.h"
#endif

#include <stdio.h>
#include <string.h>

enum { ROWS = 5, WIDEST = 20000 };

static double a[ROWS * WIDEST + 1], out[ROWS];

static void start(int n)
{
    for (int i = 0; i <= ROWS * n; i++)
        a[i] = (i * 37 + 11) % 89;
    for (int i = 0; i < ROWS; i++)
        out[i] = 0;
}

static void show(const char *title, int n)
{
    unsigned long digest = 0;
    for (int i = 0; i <= ROWS * n; i++)
        digest = digest * 31 + (unsigned long)(long)a[i];
    printf("%s %d: %lx", title, n, digest);
    for (int i = 0; i < ROWS; i++)
        printf(" %.0f", out[i]);
    printf("\n");
    start(n);
}

#define DATA copy(a[0:ROWS * n + 1], out)

static void results(int n)
{
    double total = 0;
#pragma acc parallel loop gang reduction(+:total) DATA
    for (int i = 0; i < ROWS; i++) {
        double *row = a + i * n;
        fill(n, row, i);
        struct summary summary = summarize(n, row);
        out[i] = summary.most - summary.least + 1000 * summary.counts[i % 3] + last_of(n, row, -1);
        total += centre(n, row);
    }
    out[0] += total;
    show("results", n);
}

static void expressions(int n)
{
#pragma acc parallel loop gang DATA
    for (int i = 0; i < ROWS; i++) {
        double *row = a + i * n;
        int steps = 0;
        if (i % 2 && halve(n, row))
            out[i] += 1;
        out[i] += i == 2 || halve(n, row) > 3;
        double chosen = i > 2 ? sum(n, row) : i ? (fill(n, row, steps++), sum(n / 2, row)) : 7;
        i == 4 ? fill(n, row, (int)sum(n, row) % 50) : (void)0;
        out[i] += chosen + steps;
    }
    show("expressions", n);
}

static void headers(int n)
{
#pragma acc parallel loop gang DATA
    for (int i = 0; i < ROWS; i++) {
        double *row = a + i * n;
        if (i == 3)
            continue;
        while (halve(n, row) > n / 2)
            out[i] += 1;
        switch ((int)sum(n, row) % 2) {
        case 0:
            out[i] += sum(n, row);
        }
    }
    show("headers", n);
}

static void early_returns(int n)
{
#pragma acc parallel loop gang DATA
    for (int i = 0; i < ROWS; i++)
        out[i] = add_until(n, a + i * n, 30.0 * i * n + 1);
    show("early returns", n);
}

// The callee changes what its own argument was loaded from.
static void arguments(int n)
{
    double total = 0;
#pragma acc parallel loop gang DATA copy(total)
    for (int i = 0; i < ROWS; i++) {
        fill(n, a + i * n, (int)a[i * n]);
#pragma acc atomic
        total += sum(n, a + i * n);
    }
    out[0] = total;
    show("arguments", n);
}

static void own_arrays(int n)
{
#pragma acc parallel loop gang DATA
    for (int i = 0; i < ROWS; i++)
        reverse_small(n, a + i * n);
    show("own arrays", n);
}

static void arrays_on_heap(int n)
{
#pragma acc parallel loop gang DATA
    for (int i = 0; i < ROWS; i++) {
        reverse_large(n, a + i * n);
        reverse_any(n, a + i * n);
    }
    show("arrays on the heap", n);
}

static void callers_variables(int n)
{
    double row[150];
#pragma acc parallel loop gang private(row) DATA
    for (int i = 0; i < ROWS; i++) {
        double total;
        int calls = 0;
        fill(150, row, i);
        count_call(&calls);
        sum_into(150, row, &total);
        int counted = count_call(&calls);
        out[i] = total + row[149] + counted + calls + sum_of_squares(n, a + i * n);
    }
    show("caller's variables", n);
}

static void one_lane_inside(int n)
{
#pragma acc parallel loop gang DATA
    for (int i = 0; i < ROWS; i++) {
        out[i] = with_label(n, a + i * n);
        out[i] += with_switch(n, a + i * n, i % 3);
    }
    show("one lane inside", n);
}

static void lanes_taken(int n)
{
#pragma acc parallel loop gang vector DATA
    for (int i = 0; i < ROWS; i++)
        out[i] = centre(n, a + i * n);
#pragma acc parallel loop gang DATA
    for (int i = 0; i < ROWS; i++) {
        double total = sum(n, a + i * n);
#pragma acc loop vector reduction(+:total)
        for (int k = 0; k < 40; k++)
            total += sum(n < k ? n : k, a + i * n);
        out[i] += total;
    }
#pragma acc serial DATA
    out[1] += centre(n, a);
    out[2] += centre(n, a + n);
    show("lanes taken", n);
}

static void other_callers(int n)
{
#pragma acc parallel num_gangs(1) DATA
    fill_block(ROWS, n, (double(*)[n])a);
#pragma acc kernels DATA
    {
#pragma acc loop independent
        for (int i = 0; i < ROWS; i++)
            out[i] = centre(n, a + i * n);
        out[0] += sum(ROWS * n, a);
    }
#pragma acc parallel loop gang num_workers(2) vector_length(32) DATA
    for (int half = 0; half < 2; half++)
#pragma acc loop worker
        for (int i = half; i < ROWS; i += 2)
            out[i] += sum(n, a + i * n);
    show("other callers", n);
}

static void gang_routines(int n)
{
#pragma acc parallel num_gangs(3) DATA
    centre_all(ROWS, n, a);
#pragma acc parallel num_gangs(2) DATA
    add_one(ROWS * n, a);
    show("gang routines", n);
}

static void gangs_own_bins(int n)
{
#pragma acc parallel num_gangs(3) DATA
    {
        int bins[4] = {0};
        tally(ROWS * n, a, bins);
        for (int k = 0; k < 4; k++) {
#pragma acc atomic
            out[k] += bins[k];
        }
    }
    show("gang's own bins", n);
}

// PoCL miscompiles some barriers under conditions. Oclgrind is slow, has no pointers to private or local memory, and
// takes the heap's atomic operations for races.
int main(int count, char **words)
{
    static const int widths[] = {70, 1, 2, 1000, WIDEST};
    int is_simulated = count > 1 && !strcmp(words[1], "simulated");
    for (int i = 0; i < (is_simulated ? 1 : 5); i++) {
        int n = widths[i];
        start(n);
        results(n);
        arguments(n);
        own_arrays(n);
        one_lane_inside(n);
        lanes_taken(n);
        other_callers(n);
        gang_routines(n);
        if (count == 1 || is_simulated) {
            expressions(n);
            headers(n);
            early_returns(n);
        }
        if (!is_simulated) {
            callers_variables(n);
            gangs_own_bins(n);
        }
        if (count == 1)
            arrays_on_heap(n);
    }
}

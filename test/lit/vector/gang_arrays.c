// RUN: bash %S/Inputs/machines.sh %accc %s %t
// Lanes do not lose updates of an array that belongs to their gang, wherever its clause stands.
#include "Inputs/digest.h"

static volatile int no_lanes;

static void on_the_construct(int n)
{
    int bins[4] = {0};
#pragma acc parallel reduction(+:bins)
    {
#pragma acc loop gang vector
        for (int i = 0; i < n; i++)
            bins[keys[i] % 4] += i;
    }
    memcpy(counts, bins, sizeof bins);
}

static void on_the_outer_loop(int n)
{
    int *bins = counts;
#pragma acc parallel loop gang reduction(+:bins[0:4])
    for (int i = 0; i < 5; i++) {
        y[i] = no_lanes;
#pragma acc loop vector
        for (int j = 0; j < n; j++)
            bins[keys[i + j] % 4] += j;
    }
}

static void through_a_pointer(int n)
{
    int bins[8] = {0};
#pragma acc parallel loop reduction(+:bins)
    for (int i = 0; i < 5; i++) {
        int *half = bins + i % 2 * 4 + no_lanes;
#pragma acc loop
        for (int j = 0; j < n; j++)
            half[keys[i + j] % 4] += j;
    }
    memcpy(counts, bins, sizeof bins);
}

static void in_a_private_array(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < 5; i++) {
        int bins[4] = {no_lanes};
#pragma acc loop
        for (int j = 0; j < n; j++)
            bins[keys[i + j] % 4] += j;
        counts[i] = bins[0] + 3 * bins[1] + 5 * bins[3];
    }
}

static void as_scratch(int n)
{
    int scratch[8] = {0};
#pragma acc parallel loop gang vector firstprivate(scratch)
    for (int i = 0; i < n; i++) {
        scratch[keys[i] % 8] = i;
        scratch[(keys[i] + 1) % 8] = 5;
        counts[i] = scratch[(keys[i] + i % 2) % 8];
    }
}

static void with_one_gang(int n)
{
#pragma acc parallel loop num_gangs(1) vector_length(1)
    for (int i = 0; i < n; i++)
        y[keys[i] % 4] += x[i];
}

#pragma acc routine seq
static void classify(double value, int *kind)
{
    for (int k = 0; k < 3; k++) {
        if (value > 6 - 2 * k) {
            kind[0] = 1;
            return;
        }
    }
    kind[0] = 2;
}

static void as_a_result(int n)
{
    int kind[1] = {0};
#pragma acc parallel loop gang vector firstprivate(kind)
    for (int i = 0; i < n; i++) {
        classify(x[i], kind);
        counts[i] = kind[0];
    }
}

/* Lanes must leave each gang its own part of an inner loop. */
static void in_two_dimensions(int n)
{
#pragma acc parallel num_gangs(3, 2)
#pragma acc loop gang(dim:2)
    for (int i = 0; i < n; i++)
#pragma acc loop gang(dim:1)
        for (int j = 0; j < 9; j++)
            y[j * n + i] += x[i] + j;
}

int main(void)
{
    RUN(on_the_construct);
    RUN(on_the_outer_loop);
    RUN(through_a_pointer);
    RUN(in_a_private_array);
    RUN(as_scratch);
    RUN(with_one_gang);
    RUN(as_a_result);
    RUN(in_two_dimensions);
    return 0;
}

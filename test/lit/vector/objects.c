// RUN: bash %S/Inputs/machines.sh %accc %s %t
// RUN: %accc -ta=multicore -steps=lanes -dump=schedule -fsyntax-only %s | FileCheck %s --implicit-check-not="no SIMD"
// Each lane has its own arrays, structs, unions and complex numbers.
#include "Inputs/digest.h"

#include <complex.h>
#include <math.h>

struct particle {
    double place[2];
    float mass;
    char kind;
};

#pragma acc routine seq
static struct particle moved(struct particle particle, double by)
{
    particle.place[0] += by;
    return particle;
}

// CHECK: share i among gangs and lanes
static void structs(int n)
{
    static struct particle all[MOST];
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        struct particle own = {{x[i], 2}, .kind = (char)(keys[i] - 50)}, other = own;
        own.mass = single[i];
        if (own.kind < 0)
            other = (struct particle){{own.place[1], own.place[0]}, 3, 4};
        all[i] = i % 3 ? moved(own, 5) : other;
        y[i] = all[i].place[0] * 7 + all[i].place[1] + all[i].mass + all[i].kind;
    }
}

// CHECK: share i among gangs and lanes
static void arrays(int n)
{
    double column[12];
#pragma acc parallel loop private(column)
    for (int i = 0; i < n; i++) {
        int tally[300] = {1}, few[3] = {i, 2, 3}, *end = few + 3;
        for (int k = 0; k < 12; k++) {
            column[k] = (k ? column[k - 1] : 0) + x[k * n + i];
            tally[keys[i + k] % 5]++;
        }
        for (int *at = few; at < end; at++)
            counts[i] = counts[i] * 3 + *at + tally[*at % 5];
        y[i] = column[keys[i] % 12] + (double)(end - few);
    }
}

/* The longest are too long for a copy in each lane. */
// CHECK: share i among gangs and lanes
static void variable_arrays(int n)
{
    int length = 1 + n * n / 2;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        double sums[length];
        for (int k = 0; k < length; k++)
            sums[k] = (k ? sums[k - 1] : 0) + x[(i + k) % SIZE];
        y[i] = sums[keys[i] % length] + sizeof sums;
    }
}

// CHECK: share i among gangs and lanes
static void unions(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        union {
            float number;
            unsigned bits;
        } both = {single[i]};
        both.bits += 1 << 23;
        single[i] = both.number;
    }
}

// CHECK: share i among gangs and lanes
static void copies(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        double window[4], tally[200], part[8] = {1, 2, 3, 4, 5, 6, 7, 8};
        unsigned bits;
        memset(tally, 0, sizeof tally);
        memset(part, 0, (size_t)(n % 8) * sizeof *part);
        memcpy(window, x + i, sizeof window);
        memcpy(&bits, single + i, sizeof bits);
        if (keys[i] % 2)
            memmove(window + 1, window, 3 * sizeof *window);
        else
            memset(window, 0, 2 * sizeof *window);
        tally[keys[i]] += window[1] + part[i % 8];
        window[0] = tally[keys[i]] + tally[keys[i + 1]];
        counts[i] = (int)(bits >> 20);
        memcpy(y + 4 * i, window, sizeof window);
    }
}

/* An infinity times a number is an infinity, where the textbook formula gives NaNs. */
// CHECK: share i among gangs and lanes
static void complex_numbers(int n)
{
    double complex total = 0;
#pragma acc parallel loop reduction(+:total)
    for (int i = 0; i < n; i++) {
        double complex z = x[i] + single[i] * I, w = conj(z) * (1 + 2 * I) / 2;
        __imag__ w -= 1;
        total += z * w + (z == 3) + w / (2 * I);
        double complex far = __builtin_complex(keys[i] % 7 ? 1.0 : (double)INFINITY, (double)(i % 2 ? INFINITY : 1));
        counts[i] = isinf(creal(far * (1 + 0 * I))) || isinf(cimag(far * (1 + 0 * I)));
        y[i] = cabs(3 * x[i] + 4 * x[i] * I);
    }
    printf("%g %g\n", creal(total), cimag(total));
}

// CHECK: share i among gangs and lanes
static void reduces_arrays(int n)
{
    int most[2][3] = {{0}};
    double *sums = y;
#pragma acc parallel loop reduction(+:sums[2:9]) reduction(max:most)
    for (int i = 0; i < n; i++) {
        sums[2 + keys[i] % 9] += x[i];
        if (keys[i] % 2)
            sums[3]++;
        for (int k = 0; k < n % 4; k++)
            most[i % 2][k] = keys[i + k] > most[i % 2][k] ? keys[i + k] : most[i % 2][k];
    }
    memcpy(counts, most, sizeof most);
}

int main(void)
{
    RUN(structs);
    RUN(arrays);
    RUN(variable_arrays);
    RUN(unions);
    RUN(copies);
    RUN(reduces_arrays);
    RUN(complex_numbers);
    return 0;
}

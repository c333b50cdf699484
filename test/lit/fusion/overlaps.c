// RUN: %{fused}
// RUN: FileCheck %s < %t.report
// CHECK: fused
// Launches get random parts of the same arrays, so they depend on each other at all distances and strides.
#include "Inputs/arrays.h"

#define DRAW(limit) ((state = state * 6364136223846793005UL + 1442695040888963407UL), (long)(state >> 33) % (limit))
#define ARRAY(number) ((number) % 3 == 0 ? first : (number) % 3 == 1 ? second : third)

static long run(unsigned long state, long n, long spread)
{
    long count = 0;
    for (int launch = 0; launch < 60; launch++) {
        long array = DRAW(3), other = 1 + DRAW(2), trips = n - DRAW(spread), kind = DRAW(8), width = 2 + DRAW(20) / 19;
        double *to = ARRAY(array) + DRAW(spread);
        const double *from = ARRAY(array + other) + DRAW(spread);
        long reach = DRAW(spread), place = DRAW(n);
        if (kind < 3) {
#pragma acc parallel loop
            for (long i = 0; i < trips; i++)
                for (long j = 0; j < width; j++)
                    to[i * width + j] = to[i * width + j] / 2 + (from[i * width + j] + from[i * width + reach]) / 4;
        } else if (kind < 5) {
#pragma acc parallel loop
            for (long i = 2 * trips; i > reach; i -= 2)
                to[i] = from[i - 1] + launch;
        } else if (kind < 7) {
#pragma acc parallel loop
            for (long i = 0; i < 3; i++)
                to[2 * place + i] += from[2 * place + reach];
        } else {
#pragma acc parallel loop reduction(+:count)
            for (long i = 0; i < trips; i++)
                count += from[2 * i] > to[2 * i + 1];
        }
    }
    return count;
}

int main(void)
{
    reset();
    for (unsigned long seed = 1; seed <= 120; seed++)
        show("run", (double)run(seed, seed % 2 ? 7000 : 300, 1 + (long)(seed * seed % 23)));
    return 0;
}

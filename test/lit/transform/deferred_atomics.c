// RUN: %{compare}
// RUN: %accc -ta=multicore -Minfo -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdio.h>

enum { N = 400000, BINS = 70000 };

// CHECK-LABEL: scatter:
// CHECK: Each gang adds up its atomic updates
static void scatter(int *restrict middle, double *restrict weights, const int *restrict keys)
{
    long hits = 0;
#pragma acc parallel loop copy(middle[-5:BINS], weights[0:10], hits) copyin(keys[0:N])
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        middle[keys[i] - 5]++;
#pragma acc atomic
        weights[keys[i] % 10] -= 0.5;
        if (keys[i] < 20) {
#pragma acc atomic
            hits = hits + 2;
        }
    }
    printf("%ld %g\n", hits, weights[3]);
}

// CHECK-LABEL: reads_its_own:
// CHECK: Each gang adds up its atomic updates
static void reads_its_own(int *counts, const int *same, int *seen)
{
#pragma acc parallel loop copy(counts[0:BINS]) copyout(seen[0:BINS])
    for (int i = 0; i < BINS; i++) {
#pragma acc atomic
        counts[i] += 3;
        seen[i] = same[i];
    }
}

int main(void)
{
    static int keys[N], counts[BINS], seen[BINS];
    double weights[10] = {0};
    for (int i = 0; i < N; i++)
        keys[i] = i % 3 ? i % 50 : i % BINS;
    scatter(counts + 5, weights, keys);
    reads_its_own(counts, counts, seen);
    unsigned hash = 0;
    for (int i = 0; i < BINS; i++)
        hash = hash * 31 + (unsigned)(counts[i] + 7 * seen[i]);
    printf("%u\n", hash);
    return 0;
}

/* Checks reductions that span gang, worker and vector loops, with inner results used straight after each loop. */
#include <stdio.h>
#define G 11
#define W 7
#define V 75

int main(void)
{
    long total = 5, plane[G], want_total = 5;
#pragma acc parallel loop gang num_workers(4) vector_length(32) reduction(+:total) copyout(plane)
    for (int g = 0; g < G; g++) {
        long squares = g;
#pragma acc loop worker reduction(+:total, squares)
        for (int w = 0; w < W; w++) {
            long line = w;
#pragma acc loop vector reduction(+:total, line)
            for (int v = 0; v < V; v++) {
                line += g + v;
                total += v * w;
            }
            squares += line * line;
        }
        plane[g] = squares;
    }
    for (int g = 0; g < G; g++) {
        long want = g;
        for (int w = 0; w < W; w++) {
            long line = w + g * V + V * (V - 1) / 2;
            want += line * line;
            want_total += w * (V * (V - 1) / 2);
        }
        if (plane[g] != want) {
            printf("plane %d: got %ld expected %ld\n", g, plane[g], want);
            return 1;
        }
    }
    if (total != want_total)
        printf("total: got %ld expected %ld\n", total, want_total);
    return total != want_total;
}

// RUN: %{run-everywhere}

/* Checks that a whole array and a subarray behind a pointer are reduced element by element. */
#include <stdio.h>
#define N 5000
#define BINS 13

int main(void)
{
    int hist[BINS], peaks[BINS], want_hist[BINS], want_peaks[BINS];
    int *peak = peaks;
    for (int b = 0; b < BINS; b++) {
        hist[b] = want_hist[b] = 100 * b;
        peaks[b] = want_peaks[b] = -9000;
    }
    for (int i = 0; i < N; i++) {
        want_hist[i * i % BINS]++;
        if (-i > want_peaks[4 + i % 5])
            want_peaks[4 + i % 5] = -i;
    }
#pragma acc parallel loop reduction(+:hist) reduction(max:peak[4:5])
    for (int i = 0; i < N; i++) {
        hist[i * i % BINS] += 1;
        if (-i > peak[4 + i % 5])
            peak[4 + i % 5] = -i;
    }
    for (int b = 0; b < BINS; b++)
        if (hist[b] != want_hist[b] || peaks[b] != want_peaks[b]) {
            printf("bin %d: got %d %d expected %d %d\n", b, hist[b], peaks[b], want_hist[b], want_peaks[b]);
            return 1;
        }
    return 0;
}

// RUN: %{run-everywhere}

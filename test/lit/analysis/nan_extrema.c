/* fmax and fmin pass over a NaN, so programs start from one to mean "nothing yet". A comparison keeps it. */
// RUN: %{compare}
#include <math.h>
#include <stdio.h>

enum { N = 1000, ROWS = 4, BINS = 40 };
static double a[N];

static void over(int n)
{
    double most = NAN, kept = NAN, bins[BINS], rows[ROWS];
    float least = NAN;
#pragma acc kernels
    for (int i = 0; i < n; i++)
        most = fmax(most, a[i]);
    for (int bin = 0; bin < BINS; bin++)
        bins[bin] = NAN;
#pragma acc parallel loop reduction(min : least) reduction(max : kept, bins)
    for (int i = 0; i < n; i++) {
        least = fminf((float)a[i], least);
        if (a[i] > kept)
            kept = a[i];
        bins[i % 2] = fmax(bins[i % 2], a[i]);
    }
#pragma acc parallel loop gang
    for (int row = 0; row < ROWS; row++) {
        double lowest = NAN;
#pragma acc loop vector reduction(min : lowest)
        for (int i = 0; i < n; i++)
            lowest = fmin(lowest, a[i] + row);
        rows[row] = lowest;
    }
    printf("%g %g %g, %g %g %g, %g\n", most, least, kept, bins[0], bins[1], bins[2], rows[ROWS - 1]);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i % 7 ? i : NAN;
    over(N);
    over(1);
    over(0);
    return 0;
}

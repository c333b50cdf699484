/* Checks that max and min reductions start each private copy from the extreme value of its own type. */
#include <stdio.h>
#define N 500

int main(void)
{
    float fhi = -1e30f;
    double dhi = -1e305, dlo = 1e305;
    long long lhi = -9000000000000LL;
    unsigned ulo = 4294967295u;
#pragma acc parallel loop reduction(max:fhi, dhi, lhi) reduction(min:dlo, ulo)
    for (int i = 1; i <= N; i++) {
        if (-2.0f * i > fhi)
            fhi = -2.0f * i;
        if (-1e300 * i > dhi)
            dhi = -1e300 * i;
        if (1e300 * i < dlo)
            dlo = 1e300 * i;
        if (-5000000000LL * i > lhi)
            lhi = -5000000000LL * i;
        if (4000000000u + i < ulo)
            ulo = 4000000000u + i;
    }
    if (fhi != -2.0f || dhi != -1e300 || dlo != 1e300 || lhi != -5000000000LL || ulo != 4000000001u) {
        printf("got %g %g %g %lld %u expected -2 -1e+300 1e+300 -5000000000 4000000001\n", fhi, dhi, dlo, lhi, ulo);
        return 1;
    }
    return 0;
}

// RUN: %{run-everywhere}

/* Checks that long long values and LL literals have the same width and wrap-around inside a region as outside. */
#include <stdio.h>
#define N 64

int main(void)
{
    unsigned long long got[N];
    long long int quotient[N], big = -9000000000000000001LL;
    int sizes[2];
#pragma acc parallel loop copyout(got, quotient, sizes)
    for (int i = 0; i < N; i++) {
        got[i] = ((i + 3) * 0xD1B54A32D192ED03ULL >> 40) + (1ULL << i) + (~0ULL >> 60);
        quotient[i] = big / (long long)(i + 2);
        if (i < 2)
            sizes[i] = i ? sizeof(long long) : sizeof 1LL;
    }
    unsigned long long product = 2 * 0xD1B54A32D192ED03ULL, bit = 1;
    for (int i = 0; i < N; i++, bit += bit) {
        product += 0xD1B54A32D192ED03ULL;
        unsigned long long want = product / 1099511627776ULL + bit + 15;
        if (got[i] != want || quotient[i] != big / (i + 2)) {
            printf("index %d: got %llu %lld expected %llu %lld\n", i, got[i], quotient[i], want, big / (i + 2));
            return 1;
        }
    }
    if (sizes[0] != sizeof(long long) || sizes[1] != sizeof(long long)) {
        printf("sizes: got %d %d expected %zu\n", sizes[0], sizes[1], sizeof(long long));
        return 1;
    }
    return 0;
}

// RUN: %{run-everywhere}

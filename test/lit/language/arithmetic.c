// RUN: %{compare}
// C's conversions, where OpenCL C has other rules or no such type.
#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    enum { N = 12, RESULTS = 20 };
    long long out[N][RESULTS] = {{0}};
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        long long *at = out[i];
        double fraction = i / 4.0;
        bool truth = fraction, other = (long)i & 6;
        unsigned char small = 200;
        *at++ = truth + other;
        truth += 4;
        other ^= 1;
        *at++ = truth + 2 * other;
        *at++ = fraction ? 7 : 9;
        *at++ = !fraction || (fraction && (float)i);
        *at++ = small << i;
        *at++ = (small += 100) + (signed char)(i * 40);
        *at++ = 1LL << (40 + i);
        *at++ = (long long)(ULLONG_MAX / (unsigned)(i + 2));
        *at++ = -7 / (i + 1) + -7 % (i + 1);
        *at++ = sizeof(long long) + sizeof(bool) + sizeof 'a';
        *at++ = DBL_MAX > 1e308 && FLT_MIN > 0 && DBL_EPSILON * i < 1;
        *at++ = abs(i - 6) - 10 + labs(-3L * i) + llabs(LLONG_MIN + 1 + i) % 10;
        *at++ = div(i + 20, 7).quot * 100 + ldiv(-i, 5).rem;
        *at++ = __builtin_popcount((unsigned)i) + __builtin_clzl(i + 1UL) * 100 + __builtin_ctz(i + 4U) * 10000;
        *at++ = __builtin_ffs(i) + __builtin_parityll(i) + (long long)__builtin_bswap32(i);
        *at++ = __builtin_expect(i > 3, 0);
        *at++ = (long long)(0x1.8p1F * 16777217 + 1e3);
        *at++ = (i ?: 99) + '\377';
    }
    for (int i = 0; i < N; i++)
        for (int k = 0; k < RESULTS; k++)
            printf("%lld%c", out[i][k], k + 1 < RESULTS ? ' ' : '\n');
    return 0;
}

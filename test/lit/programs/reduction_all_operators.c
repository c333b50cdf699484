/* Checks that all nine reduction operators work on one loop and fold in the starting value exactly once. */
#include <stdio.h>
#define N 1001

int main(void)
{
    unsigned v[N];
    unsigned add = 17, mul = 3, hi = 5, lo = 900000, band = 0xfffff7ffu, bor = 1u << 30, bxor = 0x5a5a;
    unsigned all = 1, any = 0;
    unsigned want[9] = {add, mul, hi, lo, band, bor, bxor, all, any};
    for (int i = 0; i < N; i++) {
        unsigned x = v[i] = (i * 7919u % 4001u) << 4 | 0x10805u;
        want[0] += x, want[1] *= x;
        want[2] = x > want[2] ? x : want[2];
        want[3] = x < want[3] ? x : want[3];
        want[4] &= x, want[5] |= x, want[6] ^= x;
        want[7] = want[7] && x, want[8] = want[8] || i == 777;
    }
    // clang-format off
#pragma acc parallel loop copyin(v) reduction(+:add) reduction(*:mul) reduction(max:hi) reduction(min:lo) \
    reduction(&:band) reduction(|:bor) reduction(^:bxor) reduction(&&:all) reduction(||:any)
    // clang-format on
    for (int i = 0; i < N; i++) {
        add += v[i];
        mul *= v[i];
        hi = v[i] > hi ? v[i] : hi;
        lo = v[i] < lo ? v[i] : lo;
        band &= v[i];
        bor |= v[i];
        bxor ^= v[i];
        all = all && v[i];
        any = any || i == 777;
    }
    unsigned got[9] = {add, mul, hi, lo, band, bor, bxor, all, any};
    const char *name[9] = {"+", "*", "max", "min", "&", "|", "^", "&&", "||"};
    for (int k = 0; k < 9; k++)
        if (got[k] != want[k]) {
            printf("%s: got %u expected %u\n", name[k], got[k], want[k]);
            return 1;
        }
    return 0;
}

// RUN: %{run-everywhere}

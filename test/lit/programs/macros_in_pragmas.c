/* Checks that macros expand in directives and _Pragma, using the definition in force at each point. */
// clang-format off
#include <stdio.h>
#define SIDE 12
#define AREA(s) ((s) * (s))
#define WHOLE(p) p[0:AREA(SIDE)]
#define LEVELS gang vector
#define DIRECTIVE(...) _Pragma(#__VA_ARGS__)
#define SUM_OVER(i, n, into, p) \
    DIRECTIVE(acc parallel loop copyin(WHOLE(p)) reduction(+:into)) for (int i = 0; i < (n); i++)

int main(void)
{
    int store[AREA(SIDE)], *cells = store;
    long total = 0;
#define AMOUNT 3
#  pragma   acc parallel loop LEVELS /* a comment inside the directive */ \
        copyout(WHOLE(cells))
    for (int i = 0; i < AREA(SIDE); i++)
        cells[i] = i * AMOUNT;
#undef AMOUNT
#define AMOUNT 1000
    _Pragma("acc parallel loop copy(WHOLE(cells))")
    for (int i = 0; i < AREA(SIDE); i++) {
#if SIDE > 100
#pragma acc this line is never seen
#endif
        cells[i] += AMOUNT;
    }
#undef AMOUNT
    SUM_OVER(k, AREA(SIDE), total, cells) total += cells[k];
    long want = 3L * 143 * 144 / 2 + 144000;
    if (total != want)
        printf("got %ld expected %ld\n", total, want);
    return total != want;
}

// RUN: %{run-everywhere}

/* Checks that unsigned loops counting down visit each of their indices exactly once. */
#include <stddef.h>
#include <stdio.h>
#define N 1003

int main(void)
{
    int got[N + 1] = {0}, want[N + 1] = {0};
    size_t top = N;
#pragma acc parallel loop copy(got)
    for (size_t i = top; i > 0; i--)
        got[i] += 1;
#pragma acc parallel loop copy(got)
    for (unsigned u = N; u >= 7u; u -= 7u)
        got[u] += 10;
#pragma acc parallel loop copy(got)
    for (unsigned char c = 255; c > 4; c -= 5)
        got[c] += 100;
    for (int i = 1; i <= N; i++)
        want[i] = 1 + 10 * (i >= 7 && (N - i) % 7 == 0) + 100 * (i <= 255 && i % 5 == 0);
    for (int i = 0; i <= N; i++)
        if (got[i] != want[i]) {
            printf("index %d: got %d expected %d\n", i, got[i], want[i]);
            return 1;
        }
    return 0;
}

// RUN: %{run-everywhere}

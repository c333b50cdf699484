// A private or reduced section stays where its bounds were when the copy was made.
// RUN: %{compare}
#include <stdio.h>

enum { N = 3000 };

int main(void)
{
    static long out[N], scratch[8], sums[8];
    int first = 2, offsets[] = {3};
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int k = first;
#pragma acc loop seq private(scratch[k:2])
        for (int pass = 0; pass < 1; pass++) {
            scratch[2] = i;
            scratch[3] = 1;
            out[i] = 0;
            for (; k < 4; k++)
                out[i] += scratch[k];
        }
    }
#pragma acc parallel loop reduction(+:sums[offsets[0]:2])
    for (int i = 0; i < N; i++)
        sums[offsets[0] + i % 2] += out[i];
    printf("%ld %ld\n", sums[3], sums[4]);
    return 0;
}

/* Checks that globals named in declare have one device copy shared by routines, regions and update. */
#include <stdio.h>
#define N 90

static int table[3] = {5, 6, 7};
#pragma acc declare copyin(table)
int gain;
int results[N];
#pragma acc declare create(gain, results)

#pragma acc routine seq
static void store(int i)
{
    results[i] = gain * table[i % 3] + i;
}

#pragma acc routine seq
static void raise_gain(void)
{
    gain += 1;
}

int main(void)
{
    for (int pass = 1; pass <= 2; pass++) {
        gain = 100 * pass;
#pragma acc update device(gain)
#pragma acc serial
        raise_gain();
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            store(i);
#pragma acc update self(results, gain)
        for (int i = 0; i < N; i++) {
            int want = (100 * pass + 1) * (5 + i % 3) + i;
            if (results[i] != want || gain != 100 * pass + 1) {
                printf("index %d: got %d %d expected %d %d\n", i, results[i], gain, want, 100 * pass + 1);
                return 1;
            }
        }
    }
    return 0;
}

// RUN: %{run-everywhere}

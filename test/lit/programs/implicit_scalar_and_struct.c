/* Checks that with no clauses a parallel region treats a scalar as firstprivate and a struct as copied each time. */
#include <stdio.h>

struct pair {
    int in, out;
};

int main(void)
{
    int bias = 5;
    struct pair box = {0, 0};
    for (int pass = 1; pass <= 3; pass++) {
        box.in = 100 * pass;
#pragma acc parallel num_gangs(1)
        {
            bias += pass;
            box.out = box.in + bias;
        }
        if (bias != 5 || box.in != 100 * pass || box.out != 101 * pass + 5) {
            printf("pass %d: got %d %d %d expected 5 %d %d\n", pass, bias, box.in, box.out, 100 * pass, 101 * pass + 5);
            return 1;
        }
    }
    return 0;
}

// RUN: %{run-everywhere}

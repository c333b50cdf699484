// RUN: %{compare}
// switch, goto, statics, compound literals and statement expressions.
#include <stdio.h>

static int weigh(const int *values, int count)
{
    static const int weights[] = {2, 3, 5, 7};
    int total = 0;
    while (count--)
        total += values[count] * weights[count];
    return total;
}

int main(void)
{
    enum { N = 24 };
    int out[N], calls = 0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int value = 0, rounds = 0;
        if (i == 5) {
            out[i] = -1;
            continue;
        }
    again:
        switch (i % 8) {
        case 0:
            value += 10;
            /* fall through */
        case 1 ... 3:
            value++;
            break;
        case 4:
            goto done;
        default:
            do
                value += 7;
            while (value < 20);
        }
        if (++rounds < 3)
            goto again;
    done:
        out[i] = value + weigh((int[]){i, 1, 2}, 3) + ({
                     int twice = 2 * i;
                     twice *twice;
                 });
    }
    for (int round = 0; round < 3; round++) {
#pragma acc serial copy(calls)
        {
            static int count = 40;
            calls = ++count;
        }
    }
    for (int i = 0; i < N; i++)
        printf("%d ", out[i]);
    printf("%d\n", calls);
    return 0;
}

// RUN: %{compare}
// C11 6.3.1.1: an unsigned bit-field that an int can hold is promoted to int.
#include <stdio.h>

struct fields {
    unsigned narrow : 5, whole : 32;
    unsigned long in_long : 9;
};

int main(void)
{
    struct fields f = {3, 3, 3};
    long results[10];
#pragma acc serial copyin(f) copyout(results)
    {
        int minus_two = -2;
        results[0] = f.narrow - 5;
        results[1] = f.whole - 5;
        results[2] = f.in_long - 5 < 0;
        results[3] = -f.narrow;
        results[4] = f.narrow / minus_two;
        results[5] = f.narrow > minus_two;
        results[6] = minus_two ? f.narrow - 4 : f.narrow;
        results[7] = (f.narrow = 1) - 2;
        results[8] = ++f.narrow - 9;
        results[9] = ~f.narrow >> 1;
    }
    for (int i = 0; i < 10; i++)
        printf("%ld\n", results[i]);
    return 0;
}

// A reduction inside a `switch` names the value that its loop updates.
// RUN: %{compare}
// RUN: %accc -ta=multicore -dump=reductions -c %s -o %t.o | FileCheck %s
#include <stdio.h>

enum { ROWS = 8, COLUMNS = 256 };

int main(void)
{
    long in[COLUMNS], out[ROWS];
    for (int j = 0; j < COLUMNS; j++)
        in[j] = j * 7 % 23;
#pragma acc parallel loop gang vector_length(32)
    for (int i = 0; i < ROWS; i++) {
        long sum = i;
        sum = sum * 3;
        // CHECK: long [[TRIPLED:[a-z_0-9]+]] = sum * 3;
        // CHECK: long [[LANE:[a-z_0-9]+]];
        // CHECK: [[LANE]] += in[j];
        // CHECK: [[TRIPLED]] = [[TRIPLED]] + [[LANE]];
        switch (i % 2) {
        case 0:
#pragma acc loop vector reduction(+:sum)
            for (int j = 0; j < COLUMNS; j++)
                sum += in[j];
        }
        out[i] = sum;
    }
    for (int i = 0; i < ROWS; i++)
        printf("%ld\n", out[i]);
    return 0;
}

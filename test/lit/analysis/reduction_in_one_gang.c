/* The code around a gang loop sees a sum that no clause names as soon as the loop ends. */
// REDEFINE: %{warnings} = -Wall -Wextra
// RUN: %{compare}
// RUN: %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning
#include <stdio.h>

enum { N = 100, ROUNDS = 3 };

int main(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    long total = 0, seen[ROUNDS];
#pragma acc parallel num_gangs(1) copy(total)
    for (int round = 0; round < ROUNDS; round++) {
        total = round;
#pragma acc loop
        for (int i = 0; i < N; i++)
            total += i;
    }
    printf("%ld\n", total);

// CHECK: warning: this construct runs as one gang, because it uses 'total' outside the loop that accumulates it
#pragma acc parallel num_gangs(argc) copy(total)
    for (int round = 0; round < ROUNDS; round++) {
#pragma acc loop
        for (int i = 0; i < N; i++)
            total += i;
        seen[round] = total;
    }
    printf("%ld %ld %ld\n", seen[0], seen[ROUNDS - 1], total);
    return 0;
}

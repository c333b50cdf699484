// A scalar in no clause is guessed to be private only where the program could not tell.
// REDEFINE: %{warnings} = -w
// RUN: %{compare}
// RUN: %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <stdio.h>

enum { N = 64 };

#pragma acc routine seq
static int take(int *counter)
{
    int taken;
#pragma acc atomic capture
    taken = (*counter)++;
    return taken;
}

int main(void)
{
    int slots[2][N] = {{0}}, found[2];
#pragma acc parallel loop gang copy(slots) copyout(found)
    for (int row = 0; row < 2; row++) {
        int counter = 0, last = -1;
        // CHECK: [[#@LINE+2]]:9: warning: this loop runs sequentially: 'counter'
#pragma acc loop vector
        for (int i = 0; i < N; i++)
            slots[row][take(&counter)] = 1;
        // CHECK: [[#@LINE+2]]:9: warning: this loop runs sequentially: 'last'
#pragma acc loop vector
        for (int i = 0; i < N; i++) {
            if (i == 9 + row)
                last = i;
            if (i == 9 + row)
                slots[row][i] += last;
        }
        found[row] = last;
    }
    printf("%d %d %d\n", slots[0][N - 1], slots[1][10], found[1]);
}

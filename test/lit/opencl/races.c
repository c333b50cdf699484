// REQUIRES: oclgrind
// RUN: %accc -ta=opencl %s -o %t
// RUN: oclgrind --data-races --uniform-writes --check-api %t 2>&1 | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: 44850 22350 99 1539 3900
// The generated reductions and barriers have no race and no invalid access.
#include <stdio.h>

int main(void)
{
    enum { N = 300, ROWS = 6, M = 40 };
    long sum = 0, halves[2] = {0}, total = 0;
    int highest = 0, cells[ROWS][M], last[ROWS];
#pragma acc parallel loop reduction(+:sum, halves)
    for (int i = 0; i < N; i++) {
        sum += i;
        halves[i % 2] += i;
    }
#pragma acc parallel loop collapse(2) reduction(max:highest)
    for (int i = 0; i < ROWS; i++)
        for (int k = 0; k < M; k++) {
            cells[i][k] = 12 * i + k;
            highest = cells[i][k] > highest ? cells[i][k] : highest;
        }
#pragma acc parallel loop gang num_gangs(2) reduction(+:total)
    for (int i = 0; i < ROWS; i++) {
        int line[M], row = 0;
#pragma acc loop vector
        for (int k = 0; k < M; k++)
            line[k] = cells[i][k];
        line[0] = line[M - 1];
#pragma acc loop vector reduction(+:row)
        for (int k = 0; k < M; k++)
            row += line[M - 1 - k];
        last[i] = row - 1680;
        for (int step = 0; step < 2; step++) {
#pragma acc loop vector reduction(+:total)
            for (int k = 0; k < 26; k++)
                total += k + line[0] - line[M - 1];
        }
    }
    printf("%ld %ld %d %d %ld\n", sum, halves[0], highest, last[ROWS - 1], total);
    return 0;
}

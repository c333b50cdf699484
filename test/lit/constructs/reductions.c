// RUN: %{compare}
// Reductions on each kind of object, at each level and across levels.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 777, M = 150 };

static void narrow_types(void)
{
    bool any = false, all = true, sum = false;
    unsigned char wrapped = 3;
    short lowest = 100;
    unsigned long long highest = 1;
#pragma acc parallel loop reduction(||:any) reduction(&&:all) reduction(+:sum, wrapped) reduction(min:lowest) \
                                                                            reduction(max:highest)
    for (int i = 0; i < N; i++) {
        any = any || i == 500;
        all = all && i != N;
        sum += i % 2;
        wrapped += i;
        lowest = 50 - i < lowest ? 50 - i : lowest;
        highest = ~0ULL - i > highest ? ~0ULL - i : highest;
    }
    printf("%d %d %d %d %d %llu\n", any, all, sum, wrapped, lowest, highest);
}

static void aggregates(int length)
{
    struct {
        int count;
        double moments[2];
    } total = {1, {2, 3}};
    long grid[2][3] = {{0}}, *part = calloc(length + 4, sizeof *part);
#pragma acc parallel loop reduction(+:total, grid) reduction(^:part[2:length])
    for (int i = 0; i < N; i++) {
        total.count++;
        total.moments[i % 2] += i;
        grid[i % 2][i % 3] += i;
        part[2 + i % length] ^= i;
    }
    printf("%d %g %g %ld %ld", total.count, total.moments[0], total.moments[1], grid[0][0], grid[1][2]);
    for (int k = 0; k < length + 4; k += 5)
        printf(" %ld", part[k]);
    printf("\n");
    free(part);
}

static void levels(void)
{
    long whole = 5, rows[M], pairs[M][2];
#pragma acc parallel loop gang reduction(+:whole) num_workers(3) vector_length(20)
    for (int i = 0; i < M; i++) {
        long row = i, pair[2] = {1, 2};
#pragma acc loop worker reduction(+:row, whole)
        for (int j = 0; j < 9; j++) {
            long cell = 1;
#pragma acc loop vector reduction(+:whole) reduction(max:cell)
            for (int k = 0; k < i; k++) {
                whole += k;
                cell = j * k > cell ? j * k : cell;
            }
            row += cell;
        }
#pragma acc loop vector reduction(+:pair)
        for (int k = 0; k < N; k++)
            pair[k % 2] += row;
        rows[i] = row;
        pairs[i][0] = pair[0], pairs[i][1] = pair[1];
    }
    printf("%ld %ld %ld %ld\n", whole, rows[M - 1], pairs[7][0], pairs[M - 1][1]);
}

static void twice_in_a_row(void)
{
    double spreads[M];
#pragma acc parallel loop
    for (int i = 0; i < M; i++) {
        double sum = 0, spread = 0;
#pragma acc loop vector reduction(+:sum)
        for (int k = 0; k <= i; k++)
            sum += 2 * k;
#pragma acc loop vector reduction(+:spread)
        for (int k = 0; k <= i; k++)
            spread += (k - sum / (i + 1)) * k;
        spreads[i] = spread;
    }
    printf("%g %g %g\n", spreads[0], spreads[33], spreads[M - 1]);
}

int main(void)
{
    narrow_types();
    aggregates(41);
    levels();
    twice_in_a_row();
    return 0;
}

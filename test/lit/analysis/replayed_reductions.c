/* What a replay in order may read: routines, rows, private values, and memory that the loop has or has not changed. */
// REDEFINE: %{warnings} = -w
// RUN: %{compare}
#include <math.h>
#include <stdio.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { SIDE = 96, N = SIDE * SIDE };
static double a[N], b[N], weights[2];
#pragma acc declare create(weights)

static void fill(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i == N - 3 * SIDE - 9 ? NAN : N - i, b[i] = 1;
}

#pragma acc routine seq
static double weighted(double x, int i)
{
    return x * weights[i % 2];
}

static void through_routine(void)
{
    double most = 0;
#pragma acc serial
    weights[0] = 2, weights[1] = 3;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        double value = weighted(a[i], i);
        most = MAX(most, value);
    }
    printf("%g\n", most);
}

static void halve(double *to, const double *from)
{
    double most = 0;
#pragma acc kernels copy(a, b)
    for (int i = 0; i < N; i++) {
        double old = from[i];
        to[i] = old / 2;
        most = MAX(most, old);
    }
    printf("%g\n", most);
}

static void move_and_add(double *to, const double *from, double size)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        a[i] = i % 2 ? size : -size;
#pragma acc kernels copy(a, b)
    for (int i = 0; i < N; i++) {
        sum += from[i];
        to[i] = 1;
    }
    printf("%g\n", fabs(sum));
}

static void relax(double **next, double **grid)
{
    double error = 0;
    int i, j;
#pragma acc kernels copyin(grid[0:SIDE][0:SIDE]) copy(next[0:SIDE][0:SIDE]) async
    for (i = 1; i < SIDE - 1; i++)
        for (j = 1; j < SIDE - 1; j++) {
            next[i][j] = (grid[i][j - 1] + grid[i][j + 1] + grid[i - 1][j] + grid[i + 1][j]) / 2;
            error = MAX(error, fabs(next[i][j] - grid[i][j]));
        }
#pragma acc wait
    printf("%g\n", error);
}

static void with_control(int stride)
{
    struct {
        double most;
        long count;
    } totals = {0, 0};
    double last, sum;
    int k;
#pragma acc kernels
    for (int i = 0; i < N - 8; i += stride) {
        sum = 0;
        for (k = 0; k < 8; k++) {
            if (k == i % 5 + 1)
                break;
            sum += a[i + k];
        }
        last = sum;
        switch (i % 3) {
        case 0:
            totals.count++;
        }
        if (i % 7)
            totals.most = MAX(totals.most, sum);
    }
    printf("%g %ld %g\n", totals.most, totals.count, last);
}

/* An inner loop reads what its next iteration overwrites. */
static void shift_rows(void)
{
    double most = 0;
#pragma acc kernels
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE - 1; j++) {
            a[i * SIDE + j] = 0;
            most = MAX(most, a[i * SIDE + j + 1]);
        }
    printf("%g\n", most);
}

static void in_one_gang(void)
{
    double most = 0;
#pragma acc parallel num_gangs(1) copy(most)
    {
        b[0] = 2;
#pragma acc loop vector
        for (int i = 0; i < N; i++) {
            if (i % 2)
                continue;
            most = MAX(most, a[i + 1] * b[0]);
        }
    }
    printf("%g\n", most);
}

int main(void)
{
    double *next[SIDE], *grid[SIDE];
    for (int i = 0; i < SIDE; i++)
        next[i] = b + i * SIDE, grid[i] = a + i * SIDE;
    fill();
    through_routine();
    in_one_gang();
    with_control(1);
    relax(next, grid);
    halve(b, a);
    halve(a, a);
    shift_rows();
    move_and_add(b, a, 0x1p1023);
    move_and_add(a, a, INFINITY);
    return 0;
}

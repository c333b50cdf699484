/* Heat spreading over a square plate whose top edge is held hot: Laplace's equation by Jacobi iteration.
 *
 *     accc -fast -ta=multicore -Minfo=accel jacobi.c -o jacobi && ./jacobi
 */
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { N = 1024, MOST_SWEEPS = 400 };
static const double tolerance = 1e-3;

static double plate[N][N], next[N][N];

/* Returns the largest change. */
static double sweep(double (*restrict to)[N], double (*restrict from)[N])
{
    double change = 0;
#pragma acc parallel loop present(to[0:N], from[0:N]) reduction(max:change)
    for (int i = 1; i < N - 1; i++) {
#pragma acc loop reduction(max:change)
        for (int j = 1; j < N - 1; j++) {
            to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
            change = fmax(change, fabs(to[i][j] - from[i][j]));
        }
    }
    return change;
}

static double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(void)
{
    for (int j = 0; j < N; j++)
        plate[0][j] = next[0][j] = 100;

    int sweeps = 0;
    double change = INFINITY, began = 0;
#pragma acc data copy(plate) copyin(next)
    while (sweeps < MOST_SWEEPS && change > tolerance) {
        sweep(next, plate);
        change = sweep(plate, next);
        if (sweeps == 0)
            began = now(); /* the first sweep also builds the device's program */
        sweeps += 2;
    }
    double seconds = now() - began;

    printf("after %d sweeps: largest change %.6f, temperature near the top %.6f\n", sweeps, change, plate[10][N / 2]);
    printf("%.3f seconds\n", seconds);
    return 0;
}

/* A forward-backward step of the shallow-water equations in three sweeps: the fluxes, the depth and the velocities.
 * Each field is an array of pointers to rows that are allocated one by one. */
#include "applications.h"

static const double dt = 0.01, gravity = 9.81;
static int n;
static struct water next, now;
static double **flux_x, **flux_y;
static double ***const fields[] = {&next.h, &next.u, &next.v, &now.h, &now.u, &now.v, &flux_x, &flux_y};
enum { FIELDS = sizeof fields / sizeof *fields };

static void fill_row(long i)
{
    for (int field = 0; field < FIELDS; field++)
        for (int j = 0; j < n; j++)
            (*fields[field])[i][j] = bench_random(field, i * n + j);
}

static bool is_on_edge(long i, long j)
{
    return i == 0 || j == 0 || i == n - 1 || j == n - 1;
}

static double new_depth(long i, long j)
{
    double **h = now.h, **u = now.u, **v = now.v;
    if (is_on_edge(i, j))
        return bench_random(0, i * n + j);
    double outflow = (h[i][j] + h[i][j + 1]) * u[i][j] - (h[i][j - 1] + h[i][j]) * u[i][j - 1] +
                     (h[i][j] + h[i + 1][j]) * v[i][j] - (h[i - 1][j] + h[i][j]) * v[i - 1][j];
    return h[i][j] - 0.5 * dt * outflow;
}

static bool is_right(long at)
{
    long i = at / n, j = at % n;
    double h = new_depth(i, j), u = bench_random(1, at), v = bench_random(2, at);
    if (!is_on_edge(i, j)) {
        u = now.u[i][j] -
            dt * (gravity * (new_depth(i, j + 1) - h) + 0.5 * now.u[i][j] * (now.u[i][j + 1] - now.u[i][j - 1]));
        v = now.v[i][j] -
            dt * (gravity * (new_depth(i + 1, j) - h) + 0.5 * now.v[i][j] * (now.v[i + 1][j] - now.v[i - 1][j]));
    }
    return bench_close(next.h[i][j], h, 1e-13) && bench_close(next.u[i][j], u, 1e-13) &&
           bench_close(next.v[i][j], v, 1e-13);
}

int main(void)
{
    n = bench_size(45, 802, 1802, 4002);
    for (int field = 0; field < FIELDS; field++) {
        double **rows = *fields[field] = bench_allocate(n * sizeof(double *));
        for (int i = 0; i < n; i++)
            rows[i] = bench_allocate(n * sizeof(double));
    }
    bench_for_each(n, fill_row);
    sweeps(n, next, now, flux_x, flux_y, dt, gravity);
    return bench_report(bench_count_wrong((long)n * n, 5, is_right), bench_seconds(), 1e-6 * n * n, "Mcells/s");
}

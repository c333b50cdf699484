/* Many tridiagonal systems, solved with the Thomas algorithm along the contiguous dimension, as in an ADI sweep. */
#include "applications.h"

static int n;
static double *x, *lower, *diagonal, *upper, *rhs;

static void make_dominant(long at)
{
    diagonal[at] += 2.5;
}

static bool is_right(long at)
{
    long i = at % n;
    double before = i > 0 ? lower[at] * x[at - 1] : 0, after = i < n - 1 ? upper[at] * x[at + 1] : 0;
    return bench_close(before + diagonal[at] * x[at] + after, rhs[at], 1e-13);
}

int main(void)
{
    n = bench_size(37, 200, 200, 200);
    int count = bench_size(101, 5000, 25000, 200000);
    long unknowns = (long)count * n;
    x = bench_random_array(0, unknowns);
    lower = bench_random_array(1, unknowns);
    diagonal = bench_random_array(2, unknowns);
    upper = bench_random_array(3, unknowns);
    rhs = bench_random_array(4, unknowns);
    bench_for_each(unknowns, make_dominant);
    lines(count, n, x, lower, diagonal, upper, rhs);
    return bench_report(bench_count_wrong(unknowns, 1, is_right), bench_seconds(), 1e-6 * unknowns, "Mcells/s");
}

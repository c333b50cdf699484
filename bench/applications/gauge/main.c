/* A gauge transformation, as in lattice QCD: two products of complex 3 by 3 matrices at each site. */
#include "applications.h"

#include <complex.h>

static int sites;
static struct matrix *result, *link, *rotation;

static struct matrix *random_matrices(int stream)
{
    return (struct matrix *)bench_random_array(stream, sites * (long)(sizeof(struct matrix) / sizeof(double)));
}

static double complex item(const struct matrix *matrix, int row, int column)
{
    return matrix->e[row][column].re + I * matrix->e[row][column].im;
}

static bool is_right(long index)
{
    long site = index / 9;
    int row = (int)(index % 9 / 3), column = (int)(index % 3);
    double complex sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum += item(&rotation[site], row, i) * item(&link[site], i, j) *
                   conj(item(&rotation[(site + 1) % sites], column, j));
    struct complex_number got = result[site].e[row][column];
    return bench_close(got.re, creal(sum), 1e-13) && bench_close(got.im, cimag(sum), 1e-13);
}

int main(void)
{
    sites = bench_size(211, 16 * 16 * 16 * 16, 24 * 24 * 24 * 32, 48 * 48 * 48 * 48);
    result = random_matrices(0);
    link = random_matrices(1);
    rotation = random_matrices(2);
    gauge(sites, result, link, rotation);
    return bench_report(bench_count_wrong(9L * sites, 7, is_right), bench_seconds(), 1e-6 * sites, "Msites/s");
}

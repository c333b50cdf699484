/* Conjugate gradients built from small library functions. The matrix is an implicit diffusion step on a periodic cube,
 * in CSR form. The solve takes about 40 iterations of six short loops each. */
#include "applications.h"

enum { ROW_LENGTH = 7 };
static int side;
static struct sparse_matrix a;
static double *x, *b;

static void make_row(long row)
{
    long item = row * ROW_LENGTH;
    a.row_start[row + 1] = (int)item + ROW_LENGTH;
    a.columns[item] = (int)row;
    a.values[item++] = 7;
    for (long stride = 1; stride < a.rows; stride *= side)
        for (int step = -1; step <= 1; step += 2) {
            long place = row / stride % side;
            a.columns[item] = (int)(row + ((place + step + side) % side - place) * stride);
            a.values[item++] = -1;
        }
}

static bool is_right(long row)
{
    double sum = 0;
    for (int item = a.row_start[row]; item < a.row_start[row + 1]; item++)
        sum += a.values[item] * x[a.columns[item]];
    return bench_close(sum, b[row], 1e-7);
}

int main(void)
{
    side = bench_size(7, 30, 56, 128);
    a.rows = side * side * side;
    a.row_start = bench_allocate(sizeof(int) * (a.rows + 1));
    a.columns = bench_allocate(sizeof(int) * a.rows * ROW_LENGTH);
    a.values = bench_allocate(sizeof(double) * a.rows * ROW_LENGTH);
    a.row_start[0] = 0;
    bench_for_each(a.rows, make_row);
    x = bench_random_array(0, a.rows);
    b = bench_random_array(1, a.rows);
    int iterations = solver(&a, x, b, 1e-10);
    long wrong = bench_count_wrong(a.rows, 1, is_right) + (iterations == MOST_ITERATIONS);
    return bench_report(wrong, bench_seconds(), 1e-6 * a.rows * iterations, "Mrows/s");
}

/* A sparse matrix in CSR form times a vector. Row lengths follow a power law: most hold under ten items, and a few
 * hold thousands. A row's columns lie within a band around the diagonal. */
#include "kernels.h"

#include <math.h>

enum { SHORTEST_ROW = 4, LONGEST_ROW = 4000, BAND = 20000 };
static int rows, *row_start, *columns;
static double *values, *x, *y;

static void choose_length(long row)
{
    row_start[row + 1] = (int)fmin(SHORTEST_ROW / pow(1 - bench_random(0, row), 0.75), LONGEST_ROW);
}

static void choose_columns(long row)
{
    int length = row_start[row + 1] - row_start[row];
    for (int k = 0; k < length; k++) {
        int item = row_start[row] + k;
        columns[item] = (int)((row + (long)((k + bench_random(1, item)) * BAND / length)) % rows);
    }
}

static bool is_right(long row)
{
    double sum = 0;
    for (int item = row_start[row]; item < row_start[row + 1]; item++)
        sum += values[item] * x[columns[item]];
    return bench_close(y[row], sum, 1e-12);
}

int main(void)
{
    rows = bench_size(1009, 1 << 19, 1 << 22, 1 << 23);
    row_start = bench_allocate((rows + 1) * sizeof(int));
    row_start[0] = 0;
    bench_for_each(rows, choose_length);
    for (int row = 0; row < rows; row++)
        row_start[row + 1] += row_start[row];
    int items = row_start[rows];
    columns = bench_allocate(items * sizeof(int));
    bench_for_each(rows, choose_columns);
    values = bench_random_array(2, items);
    x = bench_random_array(3, rows);
    y = bench_random_array(4, rows);
    spmv(rows, y, row_start, columns, values, x);
    return bench_report(bench_count_wrong(rows, 1, is_right), bench_seconds(), 12e-9 * items + 20e-9 * rows, "GB/s");
}

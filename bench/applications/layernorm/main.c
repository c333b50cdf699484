/* Layer normalisation. A gang loop over the rows calls a `vector` routine, which makes three passes over one row. */
#include "applications.h"

#include <math.h>

static int width;
static float *out, *in, *gain, *bias;

static bool is_right(long row)
{
    const float *x = in + row * width;
    double sum = 0, squares = 0;
    for (int j = 0; j < width; j++) {
        sum += x[j];
        squares += (double)x[j] * x[j];
    }
    double mean = sum / width, deviation = sqrt(squares / width - mean * mean + 1e-5);
    for (int j = 0; j < width; j++)
        if (!bench_close(out[row * width + j], (x[j] - mean) / deviation * gain[j] + bias[j], 1e-4))
            return false;
    return true;
}

int main(void)
{
    int rows = bench_size(53, 4000, 24000, 200000);
    width = bench_size(77, 768, 768, 768);
    out = bench_random_floats(0, (long)rows * width);
    in = bench_random_floats(1, (long)rows * width);
    gain = bench_random_floats(2, width);
    bias = bench_random_floats(3, width);
    layernorm(rows, width, out, in, gain, bias);
    return bench_report(bench_count_wrong(rows, 3, is_right), bench_seconds(), 8e-9 * rows * width, "GB/s");
}

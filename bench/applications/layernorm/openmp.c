#include "applications.h"

#include <math.h>

static void normalise(int n, float *restrict y, const float *restrict x, const float *restrict gain,
                      const float *restrict bias)
{
    float sum = 0, squares = 0;
#pragma omp simd reduction(+:sum)
    for (int j = 0; j < n; j++)
        sum += x[j];
    float mean = sum / n;
#pragma omp simd reduction(+:squares)
    for (int j = 0; j < n; j++)
        squares += (x[j] - mean) * (x[j] - mean);
    float scale = 1 / sqrtf(squares / n + 1e-5f);
#pragma omp simd
    for (int j = 0; j < n; j++)
        y[j] = (x[j] - mean) * scale * gain[j] + bias[j];
}

void layernorm(int rows, int width, float *restrict out, const float *restrict in, const float *restrict gain,
               const float *restrict bias)
{
    while (bench_repeat()) {
#pragma omp parallel for
        for (int row = 0; row < rows; row++)
            normalise(width, &out[row * width], &in[row * width], gain, bias);
    }
}

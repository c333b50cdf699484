#include "applications.h"

#include <math.h>

#pragma acc routine vector
static void normalise(int n, float *y, const float *x, const float *gain, const float *bias)
{
    float sum = 0, squares = 0;
#pragma acc loop vector reduction(+:sum)
    for (int j = 0; j < n; j++)
        sum += x[j];
    float mean = sum / n;
#pragma acc loop vector reduction(+:squares)
    for (int j = 0; j < n; j++)
        squares += (x[j] - mean) * (x[j] - mean);
    float scale = 1 / sqrtf(squares / n + 1e-5f);
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        y[j] = (x[j] - mean) * scale * gain[j] + bias[j];
}

void layernorm(int rows, int width, float *out, const float *in, const float *gain, const float *bias)
{
#pragma acc data copyin(in[0:rows * width], gain[0:width], bias[0:width]) copyout(out[0:rows * width])
    while (bench_repeat()) {
#pragma acc parallel loop gang
        for (int row = 0; row < rows; row++)
            normalise(width, &out[row * width], &in[row * width], gain, bias);
    }
}

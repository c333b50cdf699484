#include "kernels.h"

void mandelbrot(int n, int *restrict counts, double left, double top, double spacing)
{
    while (bench_repeat()) {
#pragma omp parallel for schedule(dynamic)
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                double cx = left + j * spacing, cy = top + i * spacing, x = 0, y = 0;
                int count = 0;
                while (count < MANDELBROT_LIMIT && x * x + y * y <= 4) {
                    double next_x = x * x - y * y + cx;
                    y = 2 * x * y + cy;
                    x = next_x;
                    count++;
                }
                counts[i * n + j] = count;
            }
        }
    }
}

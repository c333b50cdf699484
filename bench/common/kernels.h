/* The work that each benchmark times. Every version does the same arithmetic, takes host arrays and leaves its result
 * in them. Moving data to and from a device is outside the timed rounds, except in upload and download. */
#ifndef BENCH_COMMON_KERNELS_H
#define BENCH_COMMON_KERNELS_H

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WAVE_RADIUS = 4, MANDELBROT_LIMIT = 500, HISTOGRAM_BINS = 1024, REGION_COUNT = 2000 };

void triad(int n, double *a, const double *b, const double *c, double scale);
double dot(int n, const double *a, const double *b);
/* One sweep over an n by n grid. Returns the largest change. */
double jacobi(int n, double *next, const double *grid);
/* One step on an n by n by n grid. `weights` has WAVE_RADIUS + 1 items. */
void wave(int n, float *next, const float *u, const float *previous, const float *velocity, const float *weights);
void matmul(int n, double *c, const double *a, const double *b);
void transpose(int n, double *out, const double *in);

struct vectors {
    double *x, *y, *z;
};
void nbody(int n, struct vectors acceleration, struct vectors position, const double *mass, double softening);

void spmv(int rows, double *y, const int *row_start, const int *columns, const double *values, const double *x);
/* n by n points of the square with corner (left, top) and the given distance between them. */
void mandelbrot(int n, int *counts, double left, double top, double spacing);
void transcendental(int n, double *y, const double *x);
void histogram(int n, int *bins, const int *keys);
/* y = x, and then REGION_COUNT regions of y = y * decay + x. */
void regions(int n, double *y, const double *x, double decay);
/* REGION_COUNT regions that each store their number in n items, and are each waited for. */
void empty(int n, int *marks);
/* Both double the values on the device, and time the copy there or the copy back. */
void upload(int n, double *values);
void download(int n, double *values);
/* The best streaming rate in bytes a second, reads and writes together. Leaves a equal to b. */
double bandwidth(int n, double *a, const double *b, const double *c);

#ifdef __cplusplus
}
#endif

#endif

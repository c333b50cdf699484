/* The work that each benchmark of the applications group times. As in kernels.h, every version uses the same
 * algorithm, takes host arrays and leaves its result in them. Copies to and from a device are not timed. */
#ifndef BENCH_COMMON_APPLICATIONS_H
#define BENCH_COMMON_APPLICATIONS_H

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One D2Q9 step. `next` and `cells` hold a plane of ny by nx for each speed. The outermost cells are a halo. */
enum { SPEEDS = 9 };
void lattice(int nx, int ny, float *next, const float *cells, const char *obstacle, float omega);

/* Lennard-Jones forces. Vectors are stored as x, y, z, and each atom's list has room for MOST_NEIGHBOURS. */
enum { MOST_NEIGHBOURS = 96 };
void neighbours(int atoms, double *force, const double *position, const int *counts, const int *lists, double cutoff);

/* Solves a tridiagonal system of n unknowns for each line. A line is contiguous in every array. */
enum { LONGEST_LINE = 256 };
void lines(int count, int n, double *x, const double *lower, const double *diagonal, const double *upper,
           const double *rhs);

/* Rain in n columns of air. Fields are indexed by level * n + column, and level 0 is the top. */
enum { LEVELS = 60 };
void columns(int n, double *heating, double *rainfall, const double *temperature, const double *pressure,
             const double *vapour);

/* Follows particles through a slab. The thickness is in mean free paths. */
struct tally {
    long reflected, transmitted, collisions;
};
struct tally walks(int particles, double thickness, double albedo);

/* Finds the nearest of k centres for each of n points. A point's coordinates are contiguous. */
void centres(int n, int k, int dimensions, int *nearest, const float *points, const float *means);

/* result[s] = rotation[s] * link[s] * adjoint(rotation[s + 1]), on a ring of sites. */
struct complex_number {
    double re, im;
};
struct matrix {
    struct complex_number e[3][3];
};
void gauge(int sites, struct matrix *result, const struct matrix *link, const struct matrix *rotation);

/* Sums upwind fluxes at the nodes. Edge e joins ends[2 * e] to ends[2 * e + 1], and a node has SPECIES values. */
enum { SPECIES = 3 };
void edges(int nodes, int count, double *residual, const double *state, const int *ends, const double *flow,
           double diffusion);

/* One step of the shallow-water equations on n by n cells. The fluxes are work space. */
struct water {
    double **h, **u, **v;
};
void sweeps(int n, struct water next, struct water now, double **flux_x, double **flux_y, double dt, double gravity);

/* Conjugate gradients, until the residual's norm is `tolerance` times b's. Returns the number of iterations. */
enum { MOST_ITERATIONS = 200 };
struct sparse_matrix {
    int rows;
    int *row_start, *columns;
    double *values;
};
int solver(const struct sparse_matrix *a, double *x, const double *b, double tolerance);

/* Gives each row a mean of 0 and a variance of 1, and then applies a gain and a bias to each column. */
void layernorm(int rows, int width, float *out, const float *in, const float *gain, const float *bias);

/* Smooths `count` signals of n samples, apart from their ends, and finds the mean square of each result. */
void channels(int count, int n, double *smooth, double *power, const double *signal);

#ifdef __cplusplus
}
#endif

#endif

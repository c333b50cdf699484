// A section of the earth in host memory: a velocity model or an image.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// In metres. Depth, z, grows downwards from the top of the grid.
struct position {
    double x, z;
};

struct grid {
    int nx, nz;
    double dx, dz;
    double x_origin;
    float *values; // [x * nz + z], so that a column is a SEG-Y trace
};

// The values are not initialised.
struct grid grid_create(int nx, int nz, double dx, double dz);
struct grid grid_create_like(const struct grid *other);
void grid_free(struct grid *grid);

size_t grid_size(const struct grid *grid);
double grid_width(const struct grid *grid);
double grid_depth(const struct grid *grid);
bool grid_contains(const struct grid *grid, struct position position);

// Beyond an edge, the value at that edge.
float grid_at(const struct grid *grid, int x, int z);
float grid_nearest(const struct grid *grid, struct position position);

float grid_minimum(const struct grid *grid);
float grid_maximum(const struct grid *grid);

// Creating and looking into grids.
#include "grid.h"

#include "memory.h"

#include <math.h>
#include <stdlib.h>

struct grid grid_create(int nx, int nz, double dx, double dz)
{
    struct grid grid = {.nx = nx, .nz = nz, .dx = dx, .dz = dz};
    grid.values = memory_allocate(grid_size(&grid), sizeof *grid.values, "the model");
    return grid;
}

struct grid grid_create_like(const struct grid *other)
{
    struct grid grid = grid_create(other->nx, other->nz, other->dx, other->dz);
    grid.x_origin = other->x_origin;
    return grid;
}

void grid_free(struct grid *grid)
{
    free(grid->values);
}

size_t grid_size(const struct grid *grid)
{
    return (size_t)grid->nx * grid->nz;
}

double grid_width(const struct grid *grid)
{
    return (grid->nx - 1) * grid->dx;
}

double grid_depth(const struct grid *grid)
{
    return (grid->nz - 1) * grid->dz;
}

bool grid_contains(const struct grid *grid, struct position position)
{
    // Half a cell of slack allows for coordinates that a file has rounded.
    return fabs(position.x - grid->x_origin - grid_width(grid) / 2) <= grid->nx * grid->dx / 2 &&
           fabs(position.z - grid_depth(grid) / 2) <= grid->nz * grid->dz / 2;
}

static int clamp(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

float grid_at(const struct grid *grid, int x, int z)
{
    return grid->values[(size_t)clamp(x, grid->nx) * grid->nz + clamp(z, grid->nz)];
}

float grid_nearest(const struct grid *grid, struct position position)
{
    return grid_at(grid, (int)lround((position.x - grid->x_origin) / grid->dx), (int)lround(position.z / grid->dz));
}

float grid_minimum(const struct grid *grid)
{
    float minimum = grid->values[0];
    for (size_t i = 1; i < grid_size(grid); i++)
        minimum = fminf(minimum, grid->values[i]);
    return minimum;
}

float grid_maximum(const struct grid *grid)
{
    float maximum = grid->values[0];
    for (size_t i = 1; i < grid_size(grid); i++)
        maximum = fmaxf(maximum, grid->values[i]);
    return maximum;
}

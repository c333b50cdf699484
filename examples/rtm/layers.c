// The shapes and velocities of the built-in model.
#include "layers.h"

#include <math.h>

static const double velocities[LAYERS_REFLECTOR_COUNT + 1] = {1500, 1850, 2250, 2700, 3200};

double layers_reflector_depth(int reflector, int x, int nx, int nz)
{
    double across = (double)x / (nx - 1);
    double shares[LAYERS_REFLECTOR_COUNT] = {
        0.30,
        0.41 + 0.10 * across,
        0.72 - 0.09 * exp(-pow((across - 0.45) / 0.2, 2)),
        0.88,
    };
    return shares[reflector] * (nz - 1);
}

struct grid layers_create(int nx, int nz, double dx, double dz)
{
    struct grid model = grid_create(nx, nz, dx, dz);
    for (int x = 0; x < nx; x++) {
        double depths[LAYERS_REFLECTOR_COUNT];
        for (int reflector = 0; reflector < LAYERS_REFLECTOR_COUNT; reflector++)
            depths[reflector] = layers_reflector_depth(reflector, x, nx, nz);
        for (int z = 0; z < nz; z++) {
            // A cell that a reflector crosses mixes the two layers. A staircase would diffract at every step.
            double velocity = velocities[0];
            for (int reflector = 0; reflector < LAYERS_REFLECTOR_COUNT; reflector++) {
                double share_below = fmin(fmax(z + 0.5 - depths[reflector], 0), 1);
                velocity += share_below * (velocities[reflector + 1] - velocities[reflector]);
            }
            model.values[(size_t)x * nz + z] = (float)velocity;
        }
    }
    return model;
}

// A pressure field on the device, and the kernel that moves it through time.
#pragma once

#include "grid.h"
#include "scheme.h"

// The arrays cover the model and its border, column by column, with zeros all round for the stencil to read.
struct wave {
    int nx, nz; // with the border
    int border, radius;
    long stride; // from one column to the next
    size_t size;
    float *now, *before;
    float *travel_squared;        // (velocity * dt)^2
    float *damping_x, *damping_z; // their product is the share of the amplitude that survives a step
    float *weights_x, *weights_z;
};

// Values on the device that cover the model alone: that of cell (x, z) is array[origin + x * stride + z].
struct view {
    const float *array;
    size_t size;
    long origin, stride;
};

// The field starts at rest. It needs a medium, from boundary.h.
struct wave wave_create(const struct grid *model, const struct scheme *scheme);
void wave_free(struct wave *wave);

// Where the model's cell (x, z) is in the arrays. Both may reach into the border.
long wave_index(const struct wave *wave, int x, int z);
struct view wave_view(const struct wave *wave);

// These two queue their work.
void wave_clear(struct wave *wave);
void wave_step(struct wave *wave);

// Goes back one step, and makes further steps go backwards too. Only an undamped field retraces its path.
void wave_reverse(struct wave *wave);

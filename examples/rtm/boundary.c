// Both borders continue the model's edges outwards. One then damps the field, and the other lowers the velocity.
#include "boundary.h"

#include "device.h"

#include <math.h>
#include <stdint.h>

// What is left of a wave that crosses the sponge and returns. Asking for less makes the sponge itself reflect.
static const double sponge_residue = 0.003;

// The largest share of the velocity that a grain loses. None gains, so the time step stays stable.
static const double deepest_slowing = 0.85;

// How far into the border a cell is: 0 in the model, and 1 at the outer edge.
static double penetration(int cell, int model_cells, int border)
{
    int beyond = cell < 0 ? -cell : cell - (model_cells - 1);
    return beyond > 0 ? (double)beyond / border : 0;
}

// A number in [0, 1) that depends on the arguments alone.
static double random_share(unsigned seed, int x, int z)
{
    const uint32_t words[] = {seed, (uint32_t)x, (uint32_t)z, 0};
    uint64_t state = 1;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        state = (state + words[i]) * 0x9E3779B97F4A7C15U; // 2^64 over the golden ratio
        state ^= state >> 29;
    }
    return ldexp((double)(state >> 11), -53);
}

// `crossing` is the number of steps that a wave takes to cross the border, or 0 for no damping.
static void set_damping(float *damping, int model_cells, int border, double crossing)
{
    double outer_rate = crossing > 0 ? 1.5 * -log(sponge_residue) / crossing : 0;
    for (int cell = -border; cell < model_cells + border; cell++)
        damping[cell + border] = (float)exp(-outer_rate * pow(penetration(cell, model_cells, border), 2));
    device_upload(damping, model_cells + 2 * border);
}

static void set_velocities(struct wave *wave, const struct grid *model, const struct scheme *scheme, double slowing,
                           unsigned seed)
{
    // Grains much smaller than a wavelength would average out, and scatter nothing.
    double grain = grid_minimum(model) / scheme->frequency / 3;
    int border = wave->border;
    for (int x = -border; x < model->nx + border; x++)
        for (int z = -border; z < model->nz + border; z++) {
            double travel = grid_at(model, x, z) * scheme->time.interval;
            double depth = fmax(penetration(x, model->nx, border), penetration(z, model->nz, border));
            if (depth > 0)
                travel *= 1 - slowing * depth *
                                  random_share(seed, (int)((x + border) / fmax(grain / model->dx, 1)),
                                               (int)((z + border) / fmax(grain / model->dz, 1)));
            wave->travel_squared[wave_index(wave, x, z)] = (float)(travel * travel);
        }
    device_upload(wave->travel_squared, wave->size);
}

void boundary_make_absorbing(struct wave *wave, const struct grid *model, const struct scheme *scheme)
{
    double travel = (grid_minimum(model) + grid_maximum(model)) / 2 * scheme->time.interval;
    device_wait();
    set_velocities(wave, model, scheme, 0, 0);
    set_damping(wave->damping_x, model->nx, wave->border, wave->border * model->dx / travel);
    set_damping(wave->damping_z, model->nz, wave->border, wave->border * model->dz / travel);
}

void boundary_make_random(struct wave *wave, const struct grid *model, const struct scheme *scheme, unsigned seed)
{
    device_wait();
    set_velocities(wave, model, scheme, deepest_slowing, seed);
    set_damping(wave->damping_x, model->nx, wave->border, 0);
    set_damping(wave->damping_z, model->nz, wave->border, 0);
}

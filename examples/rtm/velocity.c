// Loading, checking and smoothing velocity models.
#include "velocity.h"

#include "layers.h"
#include "message.h"
#include "sgy.h"

#include <math.h>

enum { DEFAULT_NX = 400, DEFAULT_NZ = 200, DEFAULT_SPACING = 10 };

// Wider than the range of soil and rock, in m/s.
enum { SLOWEST = 50, FASTEST = 20000 };

static void check_values(struct grid *model, const char *path)
{
    if (grid_minimum(model) > 0 && grid_maximum(model) < FASTEST / 1000.0) {
        message_note("%s: taking the velocities to be in km/s", path);
        for (size_t i = 0; i < grid_size(model); i++)
            model->values[i] *= 1000;
    }
    for (size_t i = 0; i < grid_size(model); i++)
        if (model->values[i] < SLOWEST || model->values[i] > FASTEST)
            message_fail("%s: sample %zu of trace %zu is %g, which is not a velocity from %d to %d m/s", path,
                         i % model->nz + 1, i / model->nz + 1, model->values[i], SLOWEST, FASTEST);
}

struct grid velocity_load(const struct options *options)
{
    if (options->velocity_path) {
        struct grid model = sgy_read_model(options->velocity_path, options->dx, options->dz);
        check_values(&model, options->velocity_path);
        return model;
    }
    double dx = options->dx > 0 ? options->dx : DEFAULT_SPACING;
    return layers_create(options->nx ? options->nx : DEFAULT_NX, options->nz ? options->nz : DEFAULT_NZ, dx,
                         options->dz > 0 ? options->dz : dx);
}

// A triangular filter along the direction (step_x, step_z), whose weights reach zero at `reach` cells.
static struct grid smooth_along(const struct grid *model, int step_x, int step_z, double reach)
{
    struct grid smooth = grid_create_like(model);
    reach = fmin(fmax(reach, 1), step_x * model->nx + step_z * model->nz);
    for (int x = 0; x < model->nx; x++)
        for (int z = 0; z < model->nz; z++) {
            double slowness = 0, total_weight = 0;
            for (int k = -(int)reach; k <= (int)reach; k++) {
                double weight = reach - fabs((double)k);
                slowness += weight / grid_at(model, x + k * step_x, z + k * step_z);
                total_weight += weight;
            }
            smooth.values[(size_t)x * model->nz + z] = (float)(total_weight / slowness);
        }
    return smooth;
}

struct grid velocity_smooth(const struct grid *model, double distance)
{
    struct grid across = smooth_along(model, 1, 0, distance / model->dx);
    struct grid smooth = smooth_along(&across, 0, 1, distance / model->dz);
    grid_free(&across);
    return smooth;
}

double velocity_two_way_time(const struct grid *model)
{
    double longest = 0;
    for (int x = 0; x < model->nx; x++) {
        double time = 0;
        for (int z = 0; z < model->nz; z++)
            time += 2 * model->dz / grid_at(model, x, z);
        longest = fmax(longest, time);
    }
    return longest;
}

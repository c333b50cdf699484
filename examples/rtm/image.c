// A reflector is where the source's wave and the recorded wave, run backwards, are at the same time.
#include "image.h"

#include "device.h"
#include "memory.h"
#include "ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// This share of the mean illumination is added everywhere, so that shadows do not amplify noise.
static const double illumination_floor = 0.01;

static size_t image_size(const struct image *image)
{
    return (size_t)image->nx * image->nz;
}

static double *create_stack(size_t size)
{
    return memset(memory_allocate(size, sizeof(double), "the stack"), 0, size * sizeof(double));
}

struct image image_create(const struct grid *model)
{
    return (struct image){
        .nx = model->nx,
        .nz = model->nz,
        .correlation = device_allocate(grid_size(model), "the image"),
        .illumination = device_allocate(grid_size(model), "the image"),
        .stacked_correlation = create_stack(grid_size(model)),
        .stacked_illumination = create_stack(grid_size(model)),
    };
}

void image_free(struct image *image)
{
    device_free(image->correlation, image_size(image));
    device_free(image->illumination, image_size(image));
    free(image->stacked_correlation);
    free(image->stacked_illumination);
}

void image_correlate(struct image *image, struct view source, struct view receiver)
{
    const int nx = image->nx, nz = image->nz;
    const float *restrict down = source.array, *restrict up = receiver.array;
    const long down_origin = source.origin, down_stride = source.stride;
    const long up_origin = receiver.origin, up_stride = receiver.stride;
    float *restrict correlation = image->correlation, *restrict illumination = image->illumination;

    // clang-format off
#pragma acc parallel loop collapse(2) async(QUEUE_COMPUTE) present(down[0 : source.size], up[0 : receiver.size]) \
    present(correlation[0 : image_size(image)], illumination[0 : image_size(image)])
    // clang-format on
#pragma omp parallel for
    for (int x = 0; x < nx; x++) {
#pragma omp simd
        for (int z = 0; z < nz; z++) {
            float incident = down[down_origin + x * down_stride + z];
            correlation[(long)x * nz + z] += incident * up[up_origin + x * up_stride + z];
            illumination[(long)x * nz + z] += incident * incident;
        }
    }
}

static void move_to_stack(float *shot, double *stack, size_t size)
{
    device_download(shot, size);
    for (size_t i = 0; i < size; i++)
        stack[i] += shot[i];
    device_clear(shot, size);
}

void image_stack_shot(struct image *image)
{
    move_to_stack(image->correlation, image->stacked_correlation, image_size(image));
    move_to_stack(image->illumination, image->stacked_illumination, image_size(image));
}

// The second difference along one axis, on which the value is number `index` of `count`. It is 0 at the ends.
static double curvature(const double *value, long stride, int index, int count)
{
    return index == 0 || index == count - 1 ? 0 : value[-stride] - 2 * value[0] + value[stride];
}

// Waves that travel together correlate all along their path. A Laplacian removes that smooth haze, and the square of
// the wavelength undoes its effect on the reflectors' amplitudes.
struct grid image_finish(struct image *image, const struct grid *model, double frequency)
{
    const size_t size = image_size(image);
    ranks_sum(image->stacked_correlation, size);
    ranks_sum(image->stacked_illumination, size);

    double least_light = 0;
    for (size_t i = 0; i < size; i++)
        least_light += illumination_floor * image->stacked_illumination[i] / (double)size;

    struct grid result = grid_create_like(model);
    for (int x = 0; x < model->nx; x++)
        for (int z = 0; z < model->nz; z++) {
            size_t i = (size_t)x * model->nz + z;
            const double *value = &image->stacked_correlation[i];
            double laplacian = curvature(value, model->nz, x, model->nx) / (model->dx * model->dx) +
                               curvature(value, 1, z, model->nz) / (model->dz * model->dz);
            double wavenumber = 4 * M_PI * frequency / model->values[i];
            double light = image->stacked_illumination[i] + least_light;
            result.values[i] = light > 0 ? (float)(-laplacian / (wavenumber * wavenumber * light)) : 0;
        }
    return result;
}

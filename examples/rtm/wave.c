// The propagation kernel, where nearly all of the time goes. It solves
//
//     (d/dt + s)^2 p = v^2 (d^2/dx^2 + d^2/dz^2) p
//
// for the pressure p, where the damping rate s is zero outside an absorbing border. The new field overwrites the one
// before the present, so a step reads three arrays and writes one of them.
#include "wave.h"

#include "device.h"

// Columns start at multiples of this many floats, which suits cache lines and warps.
enum { COLUMN_ALIGNMENT = 32 };

struct wave wave_create(const struct grid *model, const struct scheme *scheme)
{
    struct wave wave = {
        .nx = model->nx + 2 * scheme->border,
        .nz = model->nz + 2 * scheme->border,
        .border = scheme->border,
        .radius = scheme->radius,
    };
    // The zeros below one column are also those above the next.
    wave.stride = (wave.nz + wave.radius + COLUMN_ALIGNMENT - 1L) / COLUMN_ALIGNMENT * COLUMN_ALIGNMENT;
    wave.size = (size_t)(wave.nx + 2 * wave.radius) * wave.stride;
    wave.now = device_allocate(wave.size, "a wavefield");
    wave.before = device_allocate(wave.size, "a wavefield");
    wave.travel_squared = device_allocate(wave.size, "the medium");
    wave.damping_x = device_allocate(wave.nx, "the border");
    wave.damping_z = device_allocate(wave.nz, "the border");
    wave.weights_x = device_allocate(wave.radius + 1, "the stencil");
    wave.weights_z = device_allocate(wave.radius + 1, "the stencil");

    scheme_weights(wave.radius, model->dx, wave.weights_x);
    scheme_weights(wave.radius, model->dz, wave.weights_z);
    device_upload(wave.weights_x, wave.radius + 1);
    device_upload(wave.weights_z, wave.radius + 1);
    return wave;
}

void wave_free(struct wave *wave)
{
    device_free(wave->now, wave->size);
    device_free(wave->before, wave->size);
    device_free(wave->travel_squared, wave->size);
    device_free(wave->damping_x, wave->nx);
    device_free(wave->damping_z, wave->nz);
    device_free(wave->weights_x, wave->radius + 1);
    device_free(wave->weights_z, wave->radius + 1);
}

long wave_index(const struct wave *wave, int x, int z)
{
    return (x + wave->border + wave->radius) * wave->stride + z + wave->border;
}

struct view wave_view(const struct wave *wave)
{
    return (struct view){wave->now, wave->size, wave_index(wave, 0, 0), wave->stride};
}

void wave_clear(struct wave *wave)
{
    device_clear(wave->now, wave->size);
    device_clear(wave->before, wave->size);
}

#ifdef _OPENMP
#define INLINE inline __attribute__((always_inline))
#else
#define INLINE inline
#endif

// The weights are parameters because gcc heeds restrict only there, and it then keeps them in registers.
static INLINE void propagate(const struct wave *wave, int radius, const float *restrict weights_x,
                             const float *restrict weights_z)
{
    const int nx = wave->nx, nz = wave->nz;
    const long stride = wave->stride;
    const float *restrict now = wave->now, *restrict travel_squared = wave->travel_squared;
    const float *restrict damping_x = wave->damping_x, *restrict damping_z = wave->damping_z;
    float *restrict before = wave->before;

    // clang-format off
#pragma acc parallel loop collapse(2) async(QUEUE_COMPUTE) \
    present(now[0 : wave->size], before[0 : wave->size], travel_squared[0 : wave->size]) \
    present(damping_x[0 : nx], damping_z[0 : nz], weights_x[0 : radius + 1], weights_z[0 : radius + 1])
    // clang-format on
#pragma omp for nowait
    for (int x = 0; x < nx; x++) {
#pragma omp simd
        for (int z = 0; z < nz; z++) {
            long i = (x + radius) * stride + z;
            float laplacian = (weights_x[0] + weights_z[0]) * now[i];
            for (int k = 1; k <= radius; k++)
                laplacian += weights_x[k] * (now[i - k * stride] + now[i + k * stride]) +
                             weights_z[k] * (now[i - k] + now[i + k]);
            float damping = damping_x[x] * damping_z[z];
            before[i] = damping * (2 * now[i] - damping * before[i] + travel_squared[i] * laplacian);
        }
    }
}

#ifdef _OPENMP
// OpenMP compilers vectorise the stencil only when its radius is a constant, so each radius gets a copy of it.
static void propagate_in_team(const struct wave *wave)
{
#pragma omp parallel
    // clang-format off
    switch (wave->radius) {
    case 1: propagate(wave, 1, wave->weights_x, wave->weights_z); break;
    case 2: propagate(wave, 2, wave->weights_x, wave->weights_z); break;
    case 3: propagate(wave, 3, wave->weights_x, wave->weights_z); break;
    case 4: propagate(wave, 4, wave->weights_x, wave->weights_z); break;
    case 5: propagate(wave, 5, wave->weights_x, wave->weights_z); break;
    case 6: propagate(wave, 6, wave->weights_x, wave->weights_z); break;
    case 7: propagate(wave, 7, wave->weights_x, wave->weights_z); break;
    case 8: propagate(wave, 8, wave->weights_x, wave->weights_z); break;
    }
    // clang-format on
}
#endif

static void swap_fields(struct wave *wave)
{
    float *other = wave->before;
    wave->before = wave->now;
    wave->now = other;
}

void wave_step(struct wave *wave)
{
#ifdef _OPENMP
    propagate_in_team(wave);
#else
    propagate(wave, wave->radius, wave->weights_x, wave->weights_z);
#endif
    swap_fields(wave);
}

void wave_reverse(struct wave *wave)
{
    swap_fields(wave);
}

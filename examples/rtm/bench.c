// The kernel and two triads take turns on the same three arrays, and each keeps its best time. Rates count the least
// traffic that a loop needs, whatever the hardware really moves.
#include "bench.h"

#include "boundary.h"
#include "device.h"
#include "layers.h"
#include "progress.h"

#include <math.h>
#include <stdio.h>

enum { DEFAULT_NX = 16384, DEFAULT_NZ = 8192, ROUNDS = 5 };

// A step reads two fields and the medium, and writes one field.
enum { STEP_BYTES = 4 * sizeof(float), TRIAD_BYTES = 3 * sizeof(float), IN_PLACE_BYTES = 4 * sizeof(float) };

// STREAM's triad. Unless its stores bypass the cache, a CPU also reads `a`, which makes the rate too low.
static void triad(struct wave *wave)
{
    const size_t size = wave->size;
    float *restrict a = wave->before;
    const float *restrict b = wave->now, *restrict c = wave->travel_squared;
#pragma acc parallel loop present(a[0 : size], b[0 : size], c[0 : size]) async(QUEUE_COMPUTE)
#pragma omp parallel for simd
    for (size_t i = 0; i < size; i++)
        a[i] = b[i] + 3 * c[i];
}

// This one has no hidden read, and the kernel's mix of reads and writes.
static void triad_in_place(struct wave *wave)
{
    const size_t size = wave->size;
    float *restrict a = wave->before;
    const float *restrict b = wave->now, *restrict c = wave->travel_squared;
#pragma acc parallel loop present(a[0 : size], b[0 : size], c[0 : size]) async(QUEUE_COMPUTE)
#pragma omp parallel for simd
    for (size_t i = 0; i < size; i++)
        a[i] += b[i] * c[i];
}

// Fills the grid with waves, so that no loop meets only zeros, or subnormal numbers.
static void excite(struct wave *wave)
{
    const int nx = wave->nx, nz = wave->nz;
    const long origin = wave_index(wave, -wave->border, -wave->border), stride = wave->stride;
    float *restrict now = wave->now, *restrict before = wave->before;
    wave_clear(wave);
#pragma acc parallel loop collapse(2) present(now[0 : wave->size], before[0 : wave->size]) async(QUEUE_COMPUTE)
#pragma omp parallel for
    for (int x = 0; x < nx; x++)
        for (int z = 0; z < nz; z++)
            now[origin + x * stride + z] = before[origin + x * stride + z] = (float)(1 + x % 7 + z % 11);
}

// The seconds that one call takes. The first is not timed, as it may have to build the kernel.
static double time_loop(void (*loop)(struct wave *), struct wave *wave, int repeats)
{
    loop(wave);
    device_wait();
    double start = progress_clock();
    for (int i = 0; i < repeats; i++)
        loop(wave);
    device_wait();
    return (progress_clock() - start) / repeats;
}

static struct wave create_wave(const struct options *options)
{
    struct grid model =
        layers_create(options->nx ? options->nx : DEFAULT_NX, options->nz ? options->nz : DEFAULT_NZ, 10, 10);
    // With no border nothing is damped, but the kernel does the same work.
    struct scheme scheme = {.radius = options->order / 2, .frequency = options->frequency};
    scheme.time.interval = 0.9 * scheme_stability_limit(scheme.radius, &model);
    struct wave wave = wave_create(&model, &scheme);
    boundary_make_absorbing(&wave, &model, &scheme);
    grid_free(&model);
    return wave;
}

void bench_run(const struct options *options)
{
    struct wave wave = create_wave(options);
    double step_time = INFINITY, triad_time = INFINITY, in_place_time = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        excite(&wave);
        step_time = fmin(step_time, time_loop(wave_step, &wave, options->steps));
        triad_time = fmin(triad_time, time_loop(triad, &wave, options->steps));
        in_place_time = fmin(in_place_time, time_loop(triad_in_place, &wave, options->steps));
    }

    double points = (double)wave.nx * wave.nz, elements = (double)wave.size;
    double step_rate = STEP_BYTES * points / step_time / 1e9;
    double triad_rate = TRIAD_BYTES * elements / triad_time / 1e9;
    double in_place_rate = IN_PLACE_BYTES * elements / in_place_time / 1e9;
    printf("%d x %d points, order %d, %.0f MB in three arrays, best of %d rounds of %d steps\n", wave.nx, wave.nz,
           options->order, 3 * sizeof(float) * elements / 1e6, ROUNDS, options->steps);
    printf("triad           %8.1f GB/s at %d bytes a point\n", triad_rate, TRIAD_BYTES);
    printf("triad in place  %8.1f GB/s at %d bytes a point\n", in_place_rate, IN_PLACE_BYTES);
    printf("propagation     %8.1f GB/s at %d bytes a point; %.3f Gpoints/s, %.3f ms a step\n", step_rate, STEP_BYTES,
           points / step_time / 1e9, step_time * 1e3);
    printf("share           %8.1f%% of the faster triad\n", 100 * step_rate / fmax(triad_rate, in_place_rate));
    wave_free(&wave);
}

// Bilinear injection and recording. These loops are too short to be worth an OpenMP team.
#include "stations.h"

#include "device.h"
#include "memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CORNERS = 4 };

struct stations stations_for_receivers(const struct gather *gather, const struct wave *wave, const struct grid *model)
{
    const int count = gather->receiver_count;
    const size_t trace_size = gather_size(gather);
    long *cells = memory_allocate(count, CORNERS * sizeof *cells, "the receivers");
    float *weights = memory_allocate(count, CORNERS * sizeof *weights, "the receivers");
    float *traces = memory_allocate(trace_size, sizeof *traces, "a shot's traces");
    memcpy(traces, gather->samples, trace_size * sizeof *traces);

    for (int station = 0; station < count; station++) {
        double x = (gather->receivers[station].x - model->x_origin) / model->dx;
        double z = gather->receivers[station].z / model->dz;
        for (int corner = 0; corner < CORNERS; corner++) {
            int corner_x = (int)floor(x) + corner / 2, corner_z = (int)floor(z) + corner % 2;
            cells[CORNERS * station + corner] = wave_index(wave, corner_x, corner_z);
            weights[CORNERS * station + corner] = (float)((1 - fabs(x - corner_x)) * (1 - fabs(z - corner_z)));
        }
    }
#pragma acc enter data copyin(cells[0 : CORNERS * count], weights[0 : CORNERS * count], traces[0 : trace_size])
    return (struct stations){count, cells, weights, traces, trace_size, (float)(1 / (model->dx * model->dz))};
}

struct stations stations_for_source(struct position position, const struct wave *wave, const struct grid *model,
                                    const struct scheme *scheme)
{
    struct gather wavelet = gather_create(1, scheme->time);
    wavelet.receivers[0] = position;
    for (int step = 0; step < scheme->time.count; step++)
        wavelet.samples[step] = (float)scheme_wavelet(scheme, time_axis_at(scheme->time, step));
    struct stations source = stations_for_receivers(&wavelet, wave, model);
    gather_free(&wavelet);
    return source;
}

void stations_free(struct stations *stations)
{
    long *cells = stations->cells;
    float *weights = stations->weights;
    device_free(stations->traces, stations->trace_size);
#pragma acc exit data delete(cells[0 : CORNERS * stations->count], weights[0 : CORNERS * stations->count])
    free(cells);
    free(weights);
}

void stations_inject(const struct stations *stations, struct wave *wave, int step)
{
    const int count = stations->count;
    const float per_area = stations->per_area;
    const long *restrict cells = stations->cells;
    const float *restrict weights = stations->weights, *restrict travel_squared = wave->travel_squared;
    const float *restrict samples = &stations->traces[(size_t)step * count];
    float *restrict now = wave->now;

    // clang-format off
#pragma acc parallel loop async(QUEUE_COMPUTE) present(now[0 : wave->size], travel_squared[0 : wave->size]) \
    present(cells[0 : CORNERS * count], weights[0 : CORNERS * count], samples[0 : count])
    // clang-format on
    for (int i = 0; i < CORNERS * count; i++) {
        float amount = travel_squared[cells[i]] * per_area * weights[i] * samples[i / CORNERS];
        // Neighbouring stations share cells.
#pragma acc atomic update
        now[cells[i]] += amount;
    }
}

void stations_record(struct stations *stations, const struct wave *wave, int step)
{
    const int count = stations->count;
    const long *restrict cells = stations->cells;
    const float *restrict weights = stations->weights, *restrict now = wave->now;
    float *restrict samples = &stations->traces[(size_t)step * count];

    // clang-format off
#pragma acc parallel loop async(QUEUE_COMPUTE) present(now[0 : wave->size]) \
    present(cells[0 : CORNERS * count], weights[0 : CORNERS * count], samples[0 : count])
    // clang-format on
    for (int station = 0; station < count; station++) {
        float sample = 0;
        for (int i = CORNERS * station; i < CORNERS * (station + 1); i++)
            sample += weights[i] * now[cells[i]];
        samples[station] = sample;
    }
}

void stations_collect(const struct stations *stations, struct gather *gather)
{
    device_download(stations->traces, stations->trace_size);
    memcpy(gather->samples, stations->traces, stations->trace_size * sizeof *gather->samples);
}

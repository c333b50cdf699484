// Runs a source forwards through the true model, and records it as a field crew would.
#include "modelling.h"

#include "boundary.h"
#include "message.h"
#include "stations.h"
#include "velocity.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_SHOT_COUNT = 12 };

double modelling_duration(const struct options *options, const struct grid *model)
{
    return options->duration > 0 ? options->duration : 1.2 * velocity_two_way_time(model);
}

struct modelling modelling_create(const struct options *options, const struct grid *model, const struct scheme *scheme)
{
    double depth = options->depth >= 0 ? options->depth : model->dz;
    if (depth > grid_depth(model))
        message_fail("--depth %g is below the model, which ends at %g m", depth, grid_depth(model));

    // Twice as fine as the wavelet needs, at most 4 ms, and a whole number of microseconds for SEG-Y.
    double interval = fmin(0.004, ceil(1e6 / (4 * scheme_highest_frequency(scheme))) / 1e6);
    struct modelling modelling = {
        .model = model,
        .scheme = scheme,
        .shot_count = options->source_count ? options->source_count : DEFAULT_SHOT_COUNT,
        .depth = depth,
        .record = {.interval = interval, .count = (int)(modelling_duration(options, model) / interval) + 1},
        .wave = wave_create(model, scheme),
    };
    boundary_make_absorbing(&modelling.wave, model, scheme);
    return modelling;
}

void modelling_free(struct modelling *modelling)
{
    wave_free(&modelling->wave);
}

static struct gather lay_out(const struct modelling *modelling, int shot, struct time_axis time)
{
    const struct grid *model = modelling->model;
    struct gather gather = gather_create(model->nx, time);
    gather.source.x = model->x_origin + grid_width(model) * (shot + 0.5) / modelling->shot_count;
    gather.source.z = modelling->depth;
    for (int x = 0; x < model->nx; x++)
        gather.receivers[x] = (struct position){model->x_origin + x * model->dx, modelling->depth};
    memset(gather.samples, 0, gather_size(&gather) * sizeof *gather.samples);
    return gather;
}

struct gather modelling_lay_out(const struct modelling *modelling, int shot)
{
    return lay_out(modelling, shot, modelling->record);
}

struct gather modelling_shoot(struct modelling *modelling, int shot)
{
    struct wave *wave = &modelling->wave;
    struct gather gather = lay_out(modelling, shot, modelling->scheme->time);
    struct stations source = stations_for_source(gather.source, wave, modelling->model, modelling->scheme);
    struct stations receivers = stations_for_receivers(&gather, wave, modelling->model);

    wave_clear(wave);
    for (int step = 0; step < gather.time.count; step++) {
        stations_record(&receivers, wave, step);
        wave_step(wave);
        stations_inject(&source, wave, step);
    }

    stations_collect(&receivers, &gather);
    stations_free(&source);
    stations_free(&receivers);
    gather_resample(&gather, modelling->record);
    return gather;
}

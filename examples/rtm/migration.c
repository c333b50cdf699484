// The source's wave runs forwards in time and the receivers' wave backwards, but imaging needs both at each instant.
// So the source's wave goes first, and is then recovered in reverse: from snapshots, or by running it backwards.
#include "migration.h"

#include "boundary.h"
#include "message.h"
#include "ranks.h"
#include "stations.h"
#include "velocity.h"

#include <math.h>

// The mute trails the direct wave, so that it also removes refractions and reflections at wide angles.
static const double mute_velocity_share = 0.75;

static bool uses_snapshots(const struct migration *migration)
{
    return migration->options->wavefield == WAVEFIELD_SNAPSHOTS;
}

// The product of two waves has twice their highest frequency. Sampled at that rate, none of it aliases into the sum.
static int choose_image_every(const struct options *options, const struct scheme *scheme)
{
    int longest = (int)fmax(1, 1 / (2 * scheme_highest_frequency(scheme) * scheme->time.interval));
    if (options->image_every > longest)
        message_warn("--image-every %d will alias; this wavelet needs %d or less", options->image_every, longest);
    return options->image_every ? options->image_every : longest;
}

struct migration migration_create(const struct options *options, const struct grid *model, const struct scheme *scheme)
{
    double smoothing = options->smoothing >= 0 ? options->smoothing : 0.75 * grid_minimum(model) / scheme->frequency;
    struct migration migration = {
        .options = options,
        .scheme = scheme,
        .image_every = choose_image_every(options, scheme),
    };
    if (uses_snapshots(&migration))
        migration.snapshots =
            snapshots_create(model, (scheme->time.count - 1) / migration.image_every + 1, options->zfp_tolerance);
    migration.model = velocity_smooth(model, smoothing);
    migration.source_wave = wave_create(model, scheme);
    migration.receiver_wave = wave_create(model, scheme);
    migration.image = image_create(model);
    boundary_make_absorbing(&migration.receiver_wave, &migration.model, scheme);
    if (options->boundary == BOUNDARY_ABSORBING)
        boundary_make_absorbing(&migration.source_wave, &migration.model, scheme);
    return migration;
}

void migration_free(struct migration *migration)
{
    if (uses_snapshots(migration))
        snapshots_free(&migration->snapshots);
    image_free(&migration->image);
    wave_free(&migration->source_wave);
    wave_free(&migration->receiver_wave);
    grid_free(&migration->model);
}

static void prepare_traces(const struct migration *migration, struct gather *gather)
{
    double velocity = grid_nearest(&migration->model, gather->source);
    struct time_axis steps = migration->scheme->time;
    double end = fmin(time_axis_at(gather->time, gather->time.count - 1), time_axis_at(steps, steps.count - 1));
    gather_resample(gather, steps);
    gather_fade_out(gather, end, 1 / migration->scheme->frequency);
    if (!migration->options->no_mute)
        gather_mute(gather, mute_velocity_share * velocity, migration->scheme->frequency);
    // A line of sources radiates the integral of its signal. Given the derivative, in reversed time, it gives back
    // the recorded wave, and a reflector's image is a peak at its depth instead of a zero crossing.
    gather_differentiate(gather, -2 * migration->model.dx / velocity);
}

static void run_forwards(struct migration *migration, const struct stations *source)
{
    struct wave *wave = &migration->source_wave;
    wave_clear(wave);
    for (int step = 0; step < migration->scheme->time.count; step++) {
        if (uses_snapshots(migration) && step % migration->image_every == 0)
            snapshots_push(&migration->snapshots, wave_view(wave));
        wave_step(wave);
        stations_inject(source, wave, step);
    }
}

static void run_backwards(struct migration *migration, const struct stations *source, const struct stations *receivers)
{
    struct wave *source_wave = &migration->source_wave, *receiver_wave = &migration->receiver_wave;
    wave_clear(receiver_wave);
    wave_reverse(source_wave);
    for (int step = migration->scheme->time.count - 1; step >= 0; step--) {
        if (step % migration->image_every == 0)
            image_correlate(&migration->image,
                            uses_snapshots(migration) ? snapshots_pop(&migration->snapshots) : wave_view(source_wave),
                            wave_view(receiver_wave));
        wave_step(receiver_wave);
        stations_inject(receivers, receiver_wave, step);
        if (!uses_snapshots(migration)) {
            wave_step(source_wave);
            stations_inject(source, source_wave, step);
        }
    }
}

void migration_add_shot(struct migration *migration, struct gather *gather, int shot)
{
    const struct grid *model = &migration->model;
    if (migration->options->boundary == BOUNDARY_RANDOM)
        boundary_make_random(&migration->source_wave, model, migration->scheme, shot);
    prepare_traces(migration, gather);
    struct stations source = stations_for_source(gather->source, &migration->source_wave, model, migration->scheme);
    struct stations receivers = stations_for_receivers(gather, &migration->receiver_wave, model);

    run_forwards(migration, &source);
    run_backwards(migration, &source, &receivers);
    image_stack_shot(&migration->image);

    stations_free(&source);
    stations_free(&receivers);
}

struct grid migration_finish(struct migration *migration)
{
    if (migration->options->zfp_tolerance > 0) {
        const struct snapshots *snapshots = &migration->snapshots;
        double totals[] = {snapshots->plain_bytes, snapshots->compressed_bytes, snapshots->codec_seconds};
        ranks_sum(totals, sizeof totals / sizeof *totals);
        message_note("ZFP kept %.1f MB of snapshots in %.1f MB, a ratio of %.1f, and took %.2f s on the host",
                     totals[0] / 1e6, totals[1] / 1e6, totals[0] / fmax(totals[1], 1), totals[2]);
    }
    return image_finish(&migration->image, &migration->model, migration->scheme->frequency);
}

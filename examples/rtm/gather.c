// Resampling, muting and differentiating traces.
#include "gather.h"

#include "memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANCZOS_LOBES = 4 };

struct gather gather_create(int receiver_count, struct time_axis time)
{
    struct gather gather = {.receiver_count = receiver_count, .time = time};
    gather.receivers = memory_allocate(receiver_count, sizeof *gather.receivers, "a shot's receivers");
    gather.samples = memory_allocate(gather_size(&gather), sizeof *gather.samples, "a shot's traces");
    return gather;
}

void gather_free(struct gather *gather)
{
    free(gather->receivers);
    free(gather->samples);
}

size_t gather_size(const struct gather *gather)
{
    return (size_t)gather->time.count * gather->receiver_count;
}

static float *row(const struct gather *gather, int sample)
{
    return &gather->samples[(size_t)sample * gather->receiver_count];
}

static double lanczos(double distance)
{
    double angle = M_PI * distance;
    return fabs(angle) < 1e-9 ? 1 : LANCZOS_LOBES * sin(angle) * sin(angle / LANCZOS_LOBES) / (angle * angle);
}

void gather_resample(struct gather *gather, struct time_axis time)
{
    const struct gather old = *gather;
    gather->time = time;
    gather->samples = memory_allocate(gather_size(gather), sizeof *gather->samples, "a shot's traces");
    memset(gather->samples, 0, gather_size(gather) * sizeof *gather->samples);

    // Going to a longer interval, a wider filter removes what would alias.
    double width = fmax(1, time.interval / old.time.interval);
    for (int sample = 0; sample < time.count; sample++) {
        double centre = (time_axis_at(time, sample) - old.time.start) / old.time.interval;
        int first = (int)fmin(fmax(ceil(centre - LANCZOS_LOBES * width), 0), old.time.count);
        int last = (int)fmax(fmin(floor(centre + LANCZOS_LOBES * width), old.time.count - 1), -1);
        float *to = row(gather, sample);
        for (int other = first; other <= last; other++) {
            float weight = (float)(lanczos((other - centre) / width) / width);
            const float *from = row(&old, other);
            for (int receiver = 0; receiver < old.receiver_count; receiver++)
                to[receiver] += weight * from[receiver];
        }
    }
    free(old.samples);
}

// Rises smoothly from 0 at 0 to 1 at 1.
static float ramp(double share)
{
    return (float)pow(sin(M_PI / 2 * fmin(fmax(share, 0), 1)), 2);
}

void gather_mute(struct gather *gather, double velocity, double frequency)
{
    for (int receiver = 0; receiver < gather->receiver_count; receiver++) {
        struct position at = gather->receivers[receiver];
        double arrival = hypot(at.x - gather->source.x, at.z - gather->source.z) / velocity;
        for (int sample = 0; sample < gather->time.count; sample++) {
            // The wavelet lasts for a period after its peak. The trace fades in over the next one.
            double periods = (time_axis_at(gather->time, sample) - arrival) * frequency;
            if (periods >= 2)
                break;
            row(gather, sample)[receiver] *= ramp(periods - 1);
        }
    }
}

void gather_fade_out(struct gather *gather, double end, double length)
{
    for (int sample = 0; sample < gather->time.count; sample++) {
        float share = ramp((end - time_axis_at(gather->time, sample)) / length);
        for (int receiver = 0; receiver < gather->receiver_count; receiver++)
            row(gather, sample)[receiver] *= share;
    }
}

void gather_differentiate(struct gather *gather, double scale)
{
    const struct gather old = *gather;
    gather->samples = memory_allocate(gather_size(gather), sizeof *gather->samples, "a shot's traces");
    float factor = (float)(scale / (2 * old.time.interval));
    for (int sample = 0; sample < old.time.count; sample++) {
        const float *earlier = row(&old, sample > 0 ? sample - 1 : sample);
        const float *later = row(&old, sample + 1 < old.time.count ? sample + 1 : sample);
        float *to = row(gather, sample);
        for (int receiver = 0; receiver < old.receiver_count; receiver++)
            to[receiver] = factor * (later[receiver] - earlier[receiver]);
    }
    free(old.samples);
}

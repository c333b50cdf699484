// The finite-difference scheme: second order in time, and of any even order up to 16 in space.
#pragma once

#include "grid.h"
#include "options.h"

enum { SCHEME_MAX_RADIUS = 8 };

// Evenly spaced times, in seconds. The wavelet peaks at time 0.
struct time_axis {
    double start, interval;
    int count;
};

static inline double time_axis_at(struct time_axis time, int index)
{
    return time.start + index * time.interval;
}

struct scheme {
    int radius;            // half the order
    int border;            // cells of boundary on each side of the model
    double frequency;      // the wavelet's peak frequency
    struct time_axis time; // the steps, which start before the wavelet does
};

// Fails if the options' time step is unstable in this model, and warns if the grid is too coarse.
struct scheme scheme_choose(const struct options *options, const struct grid *model, double duration);

// The weights of a second derivative, from the centre outwards: radius + 1 of them.
void scheme_weights(int radius, double spacing, float *weights);

double scheme_stability_limit(int radius, const struct grid *model);

// The Ricker wavelet.
double scheme_wavelet(const struct scheme *scheme, double time);

// Above this frequency the wavelet's spectrum is under 0.3% of its peak.
double scheme_highest_frequency(const struct scheme *scheme);

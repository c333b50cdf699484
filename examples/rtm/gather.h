// One shot's traces in host memory, and their processing.
#pragma once

#include "grid.h"
#include "scheme.h"

struct gather {
    struct position source;
    struct position *receivers;
    int receiver_count;
    struct time_axis time;
    float *samples; // [sample * receiver_count + receiver], so that a time step touches one row
};

// The positions and samples are not initialised.
struct gather gather_create(int receiver_count, struct time_axis time);
void gather_free(struct gather *gather);
size_t gather_size(const struct gather *gather);

// Moves the traces to other times. They are zero outside their own.
void gather_resample(struct gather *gather, struct time_axis time);

// Removes a wavelet that comes straight from the source at this velocity, and all that arrives before it.
void gather_mute(struct gather *gather, double velocity, double frequency);

// Fades the traces out over this length of time, to nothing at `end`. A sudden end would migrate like a reflection.
void gather_fade_out(struct gather *gather, double end, double length);

// Replaces each trace by its derivative in time, multiplied by the scale.
void gather_differentiate(struct gather *gather, double scale);

// Sources or receivers on the device, each with a trace that has a sample for every time step. They may lie between
// cells. All waves of one model and scheme have the same layout, so stations serve any of them.
#pragma once

#include "gather.h"
#include "wave.h"

struct stations {
    int count;
    long *cells;    // for each station, the indices of the four cells around it
    float *weights; // and their shares
    float *traces;  // laid out as a gather's samples
    size_t trace_size;
    float per_area; // turns a point's strength into a cell's
};

// One station that holds the wavelet.
struct stations stations_for_source(struct position position, const struct wave *wave, const struct grid *model,
                                    const struct scheme *scheme);
// Stations that hold the gather's traces, which must be sampled at the time steps.
struct stations stations_for_receivers(const struct gather *gather, const struct wave *wave, const struct grid *model);
void stations_free(struct stations *stations);

// Adds this step's samples to a field that has just been advanced from it. The work is queued.
void stations_inject(const struct stations *stations, struct wave *wave, int step);
// Sets this step's samples from the field. The work is queued.
void stations_record(struct stations *stations, const struct wave *wave, int step);

// Waits for the traces, and copies them to the gather.
void stations_collect(const struct stations *stations, struct gather *gather);

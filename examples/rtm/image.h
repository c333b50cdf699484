// The imaging condition, and the stack over shots and ranks.
#pragma once

#include "wave.h"

struct image {
    int nx, nz;
    float *correlation, *illumination;                  // of the present shot, on the device
    double *stacked_correlation, *stacked_illumination; // in double, so that the order of shots hardly matters
};

struct image image_create(const struct grid *model);
void image_free(struct image *image);

// Adds one instant of the two wavefields to the present shot. The work is queued.
void image_correlate(struct image *image, struct view source, struct view receiver);

// Moves the present shot to the stack.
void image_stack_shot(struct image *image);

// All ranks call this, and the first one's result holds every shot. A rise in velocity is a positive peak.
struct grid image_finish(struct image *image, const struct grid *model, double frequency);

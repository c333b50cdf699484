// Reverse time migration, a shot at a time.
#pragma once

#include "gather.h"
#include "image.h"
#include "options.h"
#include "snapshots.h"

struct migration {
    const struct options *options;
    const struct scheme *scheme;
    struct grid model; // smoothed
    int image_every;   // steps
    struct wave source_wave, receiver_wave;
    struct snapshots snapshots; // unused with WAVEFIELD_BACKWARD
    struct image image;
};

// The options and the scheme must outlive the result.
struct migration migration_create(const struct options *options, const struct grid *model, const struct scheme *scheme);
void migration_free(struct migration *migration);

// Adds a shot to the stack, and changes its traces. Its number in the survey seeds the random border.
void migration_add_shot(struct migration *migration, struct gather *gather, int shot);

// All ranks call this, and the first one's result is the image.
struct grid migration_finish(struct migration *migration);

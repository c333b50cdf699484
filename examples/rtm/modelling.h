// Synthetic shots: evenly spaced sources, each heard by a receiver in every column of the model.
#pragma once

#include "gather.h"
#include "options.h"
#include "wave.h"

struct modelling {
    const struct grid *model;
    const struct scheme *scheme;
    int shot_count;
    double depth;            // of sources and receivers
    struct time_axis record; // of the gathers
    struct wave wave;
};

// The options' duration, or else long enough to hear the bottom of the model from one side.
double modelling_duration(const struct options *options, const struct grid *model);

// The model and the scheme must outlive the result.
struct modelling modelling_create(const struct options *options, const struct grid *model, const struct scheme *scheme);
void modelling_free(struct modelling *modelling);

// A shot's geometry, with traces of zeros.
struct gather modelling_lay_out(const struct modelling *modelling, int shot);
struct gather modelling_shoot(struct modelling *modelling, int shot);

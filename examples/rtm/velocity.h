// Velocity models, in metres a second.
#pragma once

#include "grid.h"
#include "options.h"

// The file that the options name, checked, or else the built-in model.
struct grid velocity_load(const struct options *options);

// Averages slowness over this many metres to each side. That keeps travel times, and stops the model itself from
// reflecting the waves that are migrated through it.
struct grid velocity_smooth(const struct grid *model, double distance);

// The longest time that a wave takes to go straight down the model and back.
double velocity_two_way_time(const struct grid *model);

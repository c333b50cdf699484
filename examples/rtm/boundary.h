// Gives a wave its medium: the model, and a border that keeps the grid's edges out of the image.
#pragma once

#include "wave.h"

// A sponge, which damps waves more the further in they go.
void boundary_make_absorbing(struct wave *wave, const struct grid *model, const struct scheme *scheme);

// Grains of random velocity, which scatter waves into noise that does not stack. Nothing is lost, so the field can be
// run backwards. A seed gives the same border on any rank or device.
void boundary_make_random(struct wave *wave, const struct grid *model, const struct scheme *scheme, unsigned seed);

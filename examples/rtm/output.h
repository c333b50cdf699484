// The files that the options name with -o. Their endings choose the formats.
#pragma once

#include "grid.h"
#include "options.h"

// Fails unless every file can be written, in a format that this build has and the command can give. It changes none.
void output_check(const struct options *options);

// Fails if a format cannot hold a grid of this shape.
void output_check_shape(const struct options *options, const struct grid *grid);

void output_write(const struct options *options, const struct grid *grid, const char *title);

// Grey PNG pictures with a pixel for each cell: with/png.c, or without/png.c.
#pragma once

#include "grid.h"

// Fails if the program was built without libpng.
void picture_require(void);

void picture_write(const char *path, const struct grid *grid);

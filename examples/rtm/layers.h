// The built-in model: water over a dipping bed, an anticline and a flat basement, stretched to fit any grid.
#pragma once

#include "grid.h"

enum { LAYERS_REFLECTOR_COUNT = 4 };

// The depth of a reflector in column x of an nx by nz grid, in cells. Velocity rises across each.
double layers_reflector_depth(int reflector, int x, int nx, int nz);

struct grid layers_create(int nx, int nz, double dx, double dz);

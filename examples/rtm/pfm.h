// Portable float maps, which hold a grid's exact values and need no library. They do not record its spacing.
#pragma once

#include "grid.h"

void pfm_write(const char *path, const struct grid *grid);

// Reads what pfm_write wrote on a machine of the same byte order.
struct grid pfm_read(const char *path);

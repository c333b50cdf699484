/* Prints the loops of a grid kernel that may be launched with fewer work-items than it has iterations. */
#ifndef TARGETS_OPENCL_GRIDS_H
#define TARGETS_OPENCL_GRIDS_H

#include "lowering/print/printer.h"

/* Opens one brace for each dimension, and declares the indices. */
void opencl_open_grid_shares(struct printer *printer, const struct stmt *loop, struct printed_loop *loops);

#endif

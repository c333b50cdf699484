/* Finds the code that may run on a device. accc prints that code from the tree, so any pragmas in it would be lost. */
#ifndef FRONTEND_OPENMP_DEVICE_CODE_H
#define FRONTEND_OPENMP_DEVICE_CODE_H

#include "frontend/frontend.h"

/* Returns the compute constructs, the bodies of routines, and the bodies of all functions that either of those call. A
 * function that has loop directives and no host directive counts as a routine. */
stmt_list find_device_statements(struct arena *arena, const struct unit *unit);

#endif

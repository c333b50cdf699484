/* The statements that accc may print from the tree, which has no pragmas. */
#ifndef FRONTEND_OPENMP_DEVICE_CODE_H
#define FRONTEND_OPENMP_DEVICE_CODE_H

#include "frontend/frontend.h"

/* The compute constructs, and the bodies of routines and of all that those two call. A function with loop directives
 * and no directive for the host is a routine too. */
stmt_list find_device_statements(struct arena *arena, const struct unit *unit);

#endif

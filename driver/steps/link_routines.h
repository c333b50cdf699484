/* After a link, checks that every function which a compute construct calls has OpenCL code. */
#ifndef DRIVER_STEPS_LINK_ROUTINES_H
#define DRIVER_STEPS_LINK_ROUTINES_H

#include "driver/job.h"

/* Reports each callee that has none, at the line of the call. That is only a warning if the construct was compiled for
 * the CPU too. Returns false after an error, and then removes the linked file. */
bool link_routines_check(const struct job *job, const char *output);

#endif

/* Carries out a command line. */
#ifndef DRIVER_STEPS_BUILD_H
#define DRIVER_STEPS_BUILD_H

#include "driver/job.h"

/* Returns false after a message, the driver's or the host compiler's. */
bool build(struct job *job);

#endif

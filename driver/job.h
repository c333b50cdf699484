/* One run of the driver. */
#ifndef DRIVER_JOB_H
#define DRIVER_JOB_H

#include "driver/options/command_line.h"
#include "driver/toolchain.h"
#include "support/text.h"

struct job {
    struct arena *arena;
    struct command_line line;
    struct toolchain toolchain;
    const struct text *standard_input; /* saved for each run that reads it; null if it has not been read */
};

#endif

/* Everything that one run of the driver knows: its command line, and where its tools are. */
#ifndef DRIVER_JOB_H
#define DRIVER_JOB_H

#include "driver/options/command_line.h"
#include "driver/toolchain.h"
#include "support/text.h"

struct job {
    struct arena *arena;
    struct command_line line;
    struct toolchain toolchain;
    const struct text *standard_input; /* a copy, for sources that are read twice; null if it has not been read */
};

#endif

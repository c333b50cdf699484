// Times the propagation kernel alone, against the memory bandwidth of the same device.
#pragma once

#include "options.h"

void bench_run(const struct options *options);

/* Decides where a launch runs, when it reaches the head of its queue. */
#ifndef EXTENSIONS_SPLIT_WORK_PLACEMENT_H
#define EXTENSIONS_SPLIT_WORK_PLACEMENT_H

#include "runtime/libacc/drivers/driver.h"

void split_launch(struct device_stream *handle, const struct device_launch *launch);

#endif

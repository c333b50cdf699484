/* What a launch needs of the managed heap. */
#ifndef LIBACC_LAUNCH_MANAGED_H
#define LIBACC_LAUNCH_MANAGED_H

#include "runtime/libacc/queue/channel.h"

/* Whether a global is one of those that only tell device code where the heap and its mirror are. */
bool managed_is_landmark(const void *host);

/* An error if the kernel might follow a pointer that could not be attached. Callers hold the device's data lock. */
void managed_refuse_stranded(const struct channel *channel, const struct device_launch *launch);

/* channel_launch, for a launch whose pointers to managed memory are still the host's. */
void managed_launch(struct channel *channel, struct device_launch *launch);

#endif

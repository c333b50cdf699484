/* Prepares managed memory for launches and copies. These implement the hooks of the same names in base/hooks.h. */
#ifndef EXTENSIONS_MANAGED_LAUNCH_H
#define EXTENSIONS_MANAGED_LAUNCH_H

#include "runtime/libacc/queue/channel.h"

bool managed_is_landmark(const void *host);
void managed_refuse_stranded(const struct channel *channel, const struct device_launch *launch);
void managed_copy(struct channel *channel, const struct operation *operation);
void managed_launch(struct channel *channel, struct device_launch *launch);

#endif

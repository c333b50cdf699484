/* Sub-devices. A part is a device like any other, with its own data and queues, and leaves its parent usable. */
#ifndef EXTENSIONS_PARTS_PARTS_H
#define EXTENSIONS_PARTS_PARTS_H

#include "accc_abi.h"
#include "runtime/extensions/parts/partition.h"

struct device;

struct partition_offer parts_offer(const struct device *device);
bool parts_are_possible(const struct device *device, const char *text);

/* Returns how many parts there are, in an array that is to be freed. A partition that the device cannot make is an
 * error, in which `origin` names what asked for it. */
size_t parts_create(const struct accc_site *site, const char *origin, struct device *parent, const char *text,
                    struct device ***parts);
/* Waits for its work. Queues that were bound to it go back to their own devices. */
void parts_release(const struct accc_site *site, struct device *part);

/* Whether `part` is `device` itself, or a part of it at any depth. */
bool parts_include(const struct device *device, const struct device *part);

#endif

/* Creates and releases sub-devices, called parts. A part is a device like any other, with its own data and queues. Its
 * parent remains usable. */
#ifndef EXTENSIONS_PARTS_PARTS_H
#define EXTENSIONS_PARTS_PARTS_H

#include "accc_abi.h"
#include "runtime/extensions/parts/partition.h"

struct device;

struct partition_offer parts_offer(const struct device *device);
bool parts_are_possible(const struct device *device, const char *text);

/* Divides a device, and returns the number of parts. The caller frees the array `*parts`. If the device cannot be
 * divided that way, it is an error, whose message uses `origin` to say where the text came from. */
size_t parts_create(const struct accc_site *site, const char *origin, struct device *parent, const char *text,
                    struct device ***parts);
/* Waits for a part's work, and releases it. Queues that were bound to it go back to their own devices. */
void parts_release(const struct accc_site *site, struct device *part);

/* Whether `part` is `device` itself, or a part of it at any depth. */
bool parts_include(const struct device *device, const struct device *part);

#endif

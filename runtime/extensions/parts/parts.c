/* Has a driver divide a device, and enters the parts in the registry. */
#include "runtime/extensions/parts/parts.h"

#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/queue.h"

#include <stdlib.h>

struct partition_offer parts_offer(const struct device *device)
{
    return device->driver->offer ? device->driver->offer(device->description) : (struct partition_offer){.units = 1};
}

bool parts_are_possible(const struct device *device, const char *text)
{
    struct partition partition;
    struct partition_text reason;
    bool is_possible = partition_read(&partition, text, parts_offer(device), &reason);
    partition_free(&partition);
    return is_possible;
}

static _Noreturn void refuse(const struct accc_site *site, const char *origin, const struct device *device,
                             const char *text, const char *reason)
{
    struct partition_offer offer = parts_offer(device);
    error_fatal(site, ERROR_INVALID_ARGUMENT,
                "%s is '%s', but '%s' cannot be divided so: %s\n  note: it has %u unit%s, and offers %s%s", origin,
                text, device->description->name, reason, offer.units, offer.units == 1 ? "" : "s",
                partition_describe(offer).text,
                !offer.kinds && device->type == acc_device_opencl
                    ? "\n  note: with ACC_DEVICE_TYPE=multicore the CPU's cores are divided instead"
                    : "");
}

size_t parts_create(const struct accc_site *site, const char *origin, struct device *parent, const char *text,
                    struct device ***parts)
{
    struct partition_offer offer = parts_offer(parent);
    struct partition partition;
    struct partition_text reason;
    if (!partition_read(&partition, text, offer, &reason))
        refuse(site, origin, parent, text, reason.text);
    const struct device_description **descriptions = memory_allocate(offer.units, sizeof *descriptions);
    size_t count = parent->driver->divide(parent->description, &partition, descriptions, &reason);
    if (count == 0)
        refuse(site, origin, parent, text, reason.text);

    *parts = memory_allocate(count, sizeof **parts);
    for (size_t i = 0; i < count; i++)
        (*parts)[i] = registry_add_part(parent, descriptions[i]);
    free(descriptions);
    partition_free(&partition);
    return count;
}

void parts_release(const struct accc_site *site, struct device *part)
{
    if (!part->parent || part->is_listed)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "'%s' was not made by accc_partition, and cannot be released",
                    part->description->name);
    if (atomic_load(&part->part_count) > 0)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "'%s' has parts of its own; release those first",
                    part->description->name);
    lifecycle_stop(part);
    for (struct device *ancestor = part->parent; ancestor; ancestor = ancestor->parent)
        queue_unbind_all(ancestor, part);
    const struct device_driver *driver = part->driver;
    const struct device_description *description = part->description;
    registry_remove_part(part);
    driver->release_part(description);
}

bool parts_include(const struct device *device, const struct device *part)
{
    while (part && part != device)
        part = part->parent;
    return part != NULL;
}

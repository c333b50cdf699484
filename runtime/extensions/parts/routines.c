/* The routines of accc.h for sub-devices. */
#include "accc.h"
#include "runtime/extensions/parts/parts.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/placement.h"
#include "runtime/libacc/pool/pool.h"
#include "runtime/libacc/queue/queue.h"

#include <stdlib.h>

static struct device *numbered_device(const struct accc_site *site, int number, acc_device_t type)
{
    return current_require_device(site, current_require_list(site, type), number);
}

static void require_text(const struct accc_site *site, const char *partition)
{
    if (!partition)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the partition is a null pointer");
}

static int can_partition(const struct accc_site *site, int number, acc_device_t type, const char *partition)
{
    require_text(site, partition);
    return parts_are_possible(numbered_device(site, number, type), partition);
}

static int make_parts(const struct accc_site *site, int number, acc_device_t type, const char *partition, int *numbers,
                      int room)
{
    require_text(site, partition);
    if (!numbers)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the array for the parts' numbers is a null pointer");
    struct device **parts;
    int count = (int)parts_create(site, "the partition", numbered_device(site, number, type), partition, &parts);
    if (count > room)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "'%s' makes %d parts, but the array has room for %d", partition,
                    count, room);
    for (int i = 0; i < count; i++)
        numbers[i] = parts[i]->lasting_number;
    free(parts);
    return count;
}

static void release_part(const struct accc_site *site, int number, acc_device_t type)
{
    struct device *part = numbered_device(site, number, type);
    struct device_list own = current_list(acc_device_current);
    if (part->parent && part == registry_find(own, current_number(own)))
        current_select(site, own, registry_number(own, part->parent));
    parts_release(site, part);
}

static int get_parent(const struct accc_site *site, int number, acc_device_t type)
{
    const struct device *parent = numbered_device(site, number, type)->parent;
    return parent ? registry_number(current_list(type), parent) : -1;
}

static int get_num_units(const struct accc_site *site, int number, acc_device_t type)
{
    return (int)parts_offer(numbered_device(site, number, type)).units;
}

static int get_processor(const struct accc_site *site, int number, acc_device_t type, int unit)
{
    const struct device *device = numbered_device(site, number, type);
    unsigned units = parts_offer(device).units;
    if (unit < 0 || (unsigned)unit >= units)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "there is no unit %d: '%s' has %u, numbered from 0", unit,
                    device->description->name, units);
    if (device->type != acc_device_multicore)
        return -1;
    const struct seat *seats = pool_placement(pool_or_process(device->description->pool))->seats;
    return seats ? seats[unit].processor : -1;
}

static void bind_queue(const struct accc_site *site, int async, int number)
{
    struct device *device = current_device(site), *part = numbered_device(site, number, acc_device_current);
    if (async_resolve(site, async) == acc_async_sync)
        error_fatal(site, ERROR_INVALID_ASYNC, "only an async queue can be bound, and this is acc_async_sync");
    if (!parts_include(device, part))
        error_fatal(site, ERROR_INVALID_ARGUMENT, "'%s' is not a part of the current device, '%s'",
                    part->description->name, device->description->name);
    struct queue *queue = queue_get(device, site, async);
    if (queue)
        queue_bind(queue, site, part == device ? NULL : part);
}

static size_t divide_default(struct device *whole, struct device ***parts)
{
    char *text = environment_word("ACC_PARTITION");
    size_t count = text ? parts_create(NULL, "ACC_PARTITION", whole, text, parts) : 0;
    free(text);
    return count;
}

void accc_start_parts(void)
{
    static const struct parts_hooks own = {
        .get_num_units = get_num_units,
        .get_processor = get_processor,
        .get_parent = get_parent,
        .can_partition = can_partition,
        .partition = make_parts,
        .release_part = release_part,
        .bind_queue = bind_queue,
        .divide_default = divide_default,
    };
    hooks.parts = &own;
}

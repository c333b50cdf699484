/* The functions by which a construct's host code reads and writes scalars between kernels, checks inferred bounds, and
 * converts pointers that kernels have set. */
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/api/regions.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/launch/fusion/batch.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/queue/channel.h"

#include <string.h>

/* Returns the address of the device's copy of a scalar. If there is none, it waits until the host's copy is safe to
 * use, and returns null. */
static void *locate_scalar(struct channel *channel, const struct directive *directive, const void *variable)
{
    *channel = (struct channel){.device = directive->device, .queue = directive->queue, .site = directive->site};
    void *address = NULL;
    if (directive->device && !device_is_transparent(directive->device))
        address = present_translate(directive->device->present, variable);
    if (!address)
        queue_wait(directive->queue, true);
    return address;
}

static void read_scalar(const struct directive *directive, const void *variable, void *value, size_t bytes)
{
    struct channel channel;
    const void *address = locate_scalar(&channel, directive, variable);
    if (!address) {
        memmove(value, variable, bytes);
        return;
    }
    channel_copy_out(&channel, value, address, bytes);
    channel_close_and_wait(&channel);
}

void accc_scalar_read(struct accc_region *region, const void *variable, void *value, unsigned long bytes)
{
    batch_finish_writes(variable, bytes);
    read_scalar(region_directive(region), variable, value, bytes);
}

void accc_scalar_write(struct accc_region *region, void *variable, const void *value, unsigned long bytes)
{
    struct channel channel;
    void *address = locate_scalar(&channel, region_directive(region), variable);
    if (!address) {
        memmove(variable, value, bytes);
        return;
    }
    channel_write(&channel, address, value, bytes);
    channel_close(&channel);
}

/* Whether the map's inferred bounds have to be exact. For a whole object, they matter only if it is partly present. For
 * a pointer, bounds that lie within one mapping lead to the right data even if they are not exact. */
static bool needs_bounds(struct device *device, const struct accc_map *map)
{
    const struct accc_dimension *section = map->dimensions;
    struct range range = {(char *)((uintptr_t)map->base + (uintptr_t)section->lower * section->stride),
                          (size_t)section->length * section->stride};
    pthread_mutex_lock(&device->data_lock);
    const struct mapping *found = present_find(device->present, range.start + range.bytes / 2, 1);
    const struct alias *aliases = present_find_aliases(device->present, map->base);
    bool is_needed = !found || (aliases && aliases->next) ||
                     !(range_contains(found->host, range.start, range.bytes) ||
                       ((map->flags & ACCC_MAP_LOOSE) && range_contains(found->host, map->base, 1)));
    if (map->bytes > 0) {
        found = present_find(device->present, map->base, map->bytes);
        is_needed = found && !range_contains(found->host, map->base, map->bytes);
    }
    pthread_mutex_unlock(&device->data_lock);
    return is_needed;
}

int accc_scalar_is_current(const struct accc_site *site, int async, const void *variable, unsigned long bytes,
                           const struct accc_map *map)
{
    struct device *device = cpu_activity.gang ? NULL : current_device(site);
    if (!device || device_is_transparent(device))
        return true;
    struct queue *queue = async == ACCC_ASYNC_SYNC ? NULL : queue_get(device, site, async);
    if (!present_translate(device->present, variable) && (!queue || queue_host_is_settled()))
        return true;
    char value[sizeof(long)];
    if (!needs_bounds(device, map))
        return true;
    if (bytes > sizeof value)
        return false;
    read_scalar(&(struct directive){.device = device, .queue = queue, .site = site}, variable, value, bytes);
    return memcmp(value, variable, bytes) == 0;
}

/* An attached pointer to the integer is seen in the present table. But the program or a kernel may also have stored the
 * integer's device address itself, which shows only if the value changes. */
void accc_check_integer(struct accc_region *region, unsigned index, struct accc_integer *integer)
{
    const struct directive *directive = region_directive(region);
    struct device *device = directive->device;
    if (!device || device_is_transparent(device))
        return;
    pthread_mutex_lock(&device->data_lock);
    const struct mapping *own =
        region_infers(region, index) ? present_find(device->present, integer->variable, 1) : NULL;
    bool is_reached = own && own->is_target;
    bool is_known = own && (own->is_exposed || own->created_turn <= device->present->addressed_turn);
    pthread_mutex_unlock(&device->data_lock);
    if (is_known && !integer->is_assigned) {
        char value[sizeof integer->value];
        read_scalar(directive, integer->variable, value, integer->bytes);
        is_reached |= integer->has_value && memcmp(value, integer->value, integer->bytes) != 0;
        memcpy(integer->value, value, integer->bytes);
        integer->has_value = true;
    }
    if (is_reached)
        error_fatal(directive->site, ERROR_NOT_PRESENT,
                    "a pointer on the device leads to '%s', so the inferred bounds of '%s' may not hold\n"
                    "  note: give the extent of that array in a data clause",
                    integer->name, directive->maps[index].name);
}

void *accc_host_pointer(struct accc_region *region, void *pointer)
{
    struct device *device = region_directive(region)->device;
    if (!pointer || !device || device_is_transparent(device))
        return pointer;
    pthread_mutex_lock(&device->data_lock);
    void *host = present_host_address(device->present, pointer);
    pthread_mutex_unlock(&device->data_lock);
    return host;
}

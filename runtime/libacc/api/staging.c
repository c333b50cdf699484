/* The functions that the MPI layer calls to stage data: they copy device memory or managed memory to and from a host
 * buffer, for an MPI library that cannot reach it. */
#include "runtime/shims/shims.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/channel.h"

#include <stdlib.h>
#include <string.h>

void accc_shim_fail(const char *routine, const char *message)
{
    error_fatal(&(struct accc_site){.function = routine}, ERROR_INVALID_ARGUMENT, "%s", message);
}

bool accc_is_managed(const void *address)
{
    return managed_contains(address);
}

struct search {
    const void *address;
    struct device *owner;
};

static void ask_device(struct device *device, void *context)
{
    struct search *search = context;
    if (device_is_immediate(device) || !atomic_load(&device->is_started))
        return;
    /* Two drivers may use the same addresses, so prefer the current device. */
    if (heap_find(device, search->address).start && (!search->owner || device == current_device_if_any()))
        search->owner = device;
}

static struct device *find_owner(const void *address)
{
    struct search search = {.address = address};
    registry_for_each(ask_device, &search);
    return search.owner;
}

static bool may_use_opencl(void)
{
    const struct device *device = current_device_if_any();
    return !device || device->target == ACCC_TARGET_OPENCL || (hooks.managed && hooks.managed->has_moved());
}

bool accc_needs_staging(const void *address)
{
    return find_owner(address) || (managed_contains(address) && may_use_opencl());
}

bool accc_is_cuda_memory(const void *address)
{
    const struct device *owner = find_owner(address);
    /* A CUDA-aware library works in the calling thread's CUDA context, so the memory must be the current device's. */
    return owner && owner == current_device_if_any() && owner->description->api == acc_device_api_cuda &&
           !owner->driver->splits;
}

void *accc_stage_allocate(size_t bytes)
{
    return calloc(bytes ? bytes : 1, 1);
}

void accc_stage_free(void *memory)
{
    free(memory);
}

/* The channel's device is null for managed memory, which the host accesses directly. */
static struct channel open_channel(const struct accc_site *site, const void *address, size_t bytes)
{
    struct device *device = find_owner(address);
    if (device)
        heap_require_room(device, site, address, bytes);
    return (struct channel){.device = device, .site = site};
}

void accc_stage_read(const char *routine, void *to, const void *from, size_t bytes)
{
    const struct accc_site site = {.function = routine};
    struct channel channel = open_channel(&site, from, bytes);
    if (channel.device) {
        channel_copy_out(&channel, to, from, bytes);
        channel_close(&channel);
    } else {
        if (hooks.managed)
            hooks.managed->bring_home(from, bytes);
        memcpy(to, from, bytes);
    }
}

void accc_stage_write(const char *routine, void *to, const void *from, size_t bytes, const char *mask)
{
    const struct accc_site site = {.function = routine};
    struct channel channel = open_channel(&site, to, bytes);
    for (size_t done = 0; done < bytes;) {
        const char *gap = mask ? memchr(mask + done, 0, bytes - done) : NULL;
        size_t length = gap ? (size_t)(gap - mask) - done : bytes - done;
        if (channel.device)
            channel_copy_in(&channel, (char *)to + done, (const char *)from + done, length);
        else
            memcpy((char *)to + done, (const char *)from + done, length);
        for (done += length; done < bytes && !mask[done];)
            done++;
    }
    channel_close(&channel);
}

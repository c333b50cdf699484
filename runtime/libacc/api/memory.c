/* The routines that work with device addresses directly: acc_malloc, acc_free and the acc_memcpy family. */
#include "runtime/libacc/base/memory.h"

#include "openacc.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/kernels/kernel.h"

#include <stdlib.h>

enum { STAGING_BYTES = 64 << 20 };

static void announce(acc_event_t type, const struct accc_site *site, struct device *device, void *address)
{
    if (profile_is_on())
        hooks.profile->memory(type, &(struct channel){.device = device, .site = site}, NULL, address,
                              heap_find(device, address).bytes);
}

void *acc_malloc(size_t bytes)
{
    ROUTINE_SITE(site);
    if (bytes == 0)
        return NULL;
    struct device *device = current_device(&site);
    void *address = queue_allocate(device, bytes, HEAP_USER);
    if (address)
        announce(acc_ev_alloc, &site, device, address);
    return address;
}

/* Memory that is still mapped must not be freed, because kernels would keep using it through the mapping. */
static void refuse_mapped(const struct accc_site *site, struct device *device, void *address)
{
    struct present_table *table = device->present;
    struct range block = heap_find(device, address);
    pthread_rwlock_rdlock(&table->shape_lock);
    const struct mapping *mapping = present_overlap_on_device(table, block);
    if (mapping)
        error_fatal(site, ERROR_INVALID_ARGUMENT,
                    "the memory at %p is still mapped to the host's %s\n  note: call acc_unmap_data(%p) first", address,
                    range_text(mapping->host).text, (void *)mapping->host.start);
    pthread_rwlock_unlock(&table->shape_lock);
}

/* Any queued kernel may use the address, so this waits for all queues, unless it is called from a kernel. */
void acc_free(void *address)
{
    ROUTINE_SITE(site);
    if (!address)
        return;
    struct device *device = current_device(&site);
    if (!heap_is_users(device, address))
        error_fatal(&site, ERROR_INVALID_ARGUMENT,
                    "%p is not memory from acc_malloc on the current device, or was freed already", address);
    refuse_mapped(&site, device, address);
    if (!cpu_activity.gang)
        channel_await(&(struct channel){.site = &site}, device, QUEUE_MASK_ALL, true);
    announce(acc_ev_free, &site, device, address);
    heap_release(device, address);
}

/* ---- Copies on the current device ---- */

static void require_addresses(const struct accc_site *site, const void *to, const void *from, size_t bytes)
{
    if (bytes > 0 && (!to || !from))
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the %s of %zu bytes is a null pointer",
                    to ? "source" : "destination", bytes);
}

static void note_use(const struct channel *channel, const void *address)
{
    struct device *device = channel->device;
    if (!channel->queue || device_is_transparent(device))
        return;
    pthread_mutex_lock(&device->data_lock);
    struct mapping *mapping = present_find_by_device(device->present, address);
    if (mapping)
        mapping->users |= queue_bit(channel->queue);
    pthread_mutex_unlock(&device->data_lock);
}

static void copy(const struct accc_site *site, enum operation_kind kind, void *to, const void *from, size_t bytes,
                 int async)
{
    require_addresses(site, to, from, bytes);
    profile_refuse_in_action(site);
    struct device *device = current_device(site);
    struct channel channel = {.device = device, .queue = queue_get(device, site, async), .site = site};
    if (bytes == 0 || (to == from && (device_is_shared(device, to) || kind == OPERATION_COPY_WITHIN)))
        return;
    if (kind != OPERATION_COPY_OUT)
        heap_require_room(device, site, to, bytes);
    if (kind != OPERATION_COPY_IN)
        heap_require_room(device, site, from, bytes);

    note_use(&channel, to);
    note_use(&channel, from);
    if (kind == OPERATION_COPY_IN)
        channel_copy_in(&channel, to, from, bytes);
    else if (kind == OPERATION_COPY_OUT)
        channel_copy_out(&channel, to, from, bytes);
    else
        channel_copy_within(&channel, to, from, bytes);
    channel_close(&channel);
}

void acc_memcpy_to_device(void *to, void *from, size_t bytes)
{
    ROUTINE_SITE(site);
    copy(&site, OPERATION_COPY_IN, to, from, bytes, acc_async_sync);
}

void acc_memcpy_to_device_async(void *to, void *from, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    copy(&site, OPERATION_COPY_IN, to, from, bytes, async);
}

void acc_memcpy_from_device(void *to, void *from, size_t bytes)
{
    ROUTINE_SITE(site);
    copy(&site, OPERATION_COPY_OUT, to, from, bytes, acc_async_sync);
}

void acc_memcpy_from_device_async(void *to, void *from, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    copy(&site, OPERATION_COPY_OUT, to, from, bytes, async);
}

void acc_memcpy_device(void *to, void *from, size_t bytes)
{
    ROUTINE_SITE(site);
    copy(&site, OPERATION_COPY_WITHIN, to, from, bytes, acc_async_sync);
}

void acc_memcpy_device_async(void *to, void *from, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    copy(&site, OPERATION_COPY_WITHIN, to, from, bytes, async);
}

/* ---- Copies between devices ---- */

static struct channel open_numbered(const struct accc_site *site, int number)
{
    struct device *device = current_require_device(site, current_require_list(site, acc_device_current), number);
    lifecycle_start(site, device);
    return (struct channel){.device = device, .site = site};
}

static char *device_address(const struct channel *channel, const char *name, struct range host)
{
    struct device *device = channel->device;
    pthread_mutex_lock(&device->data_lock);
    struct mapping *mapping = clauses_find_whole(channel, name, host);
    if (!mapping && !device_is_shared(device, host.start))
        present_fail_absent(channel->site, name, host);
    char *address = host.start;
    if (mapping) {
        address = mapping_translate(mapping, host.start);
        mapping->users |= queue_bit(channel->queue);
    }
    pthread_mutex_unlock(&device->data_lock);
    return address;
}

static void copy_through_host(struct channel *target, char *to, struct channel *source, const char *from, size_t bytes)
{
    char *staging = memory_allocate(bytes < STAGING_BYTES ? bytes : STAGING_BYTES, 1);
    for (size_t done = 0; done < bytes; done += STAGING_BYTES) {
        size_t step = bytes - done < STAGING_BYTES ? bytes - done : STAGING_BYTES;
        channel_copy_out(source, staging, from + done, step);
        channel_close_and_wait(source);
        channel_copy_in(target, to + done, staging, step);
        channel_close(target);
    }
    free(staging);
}

static void copy_between(const struct accc_site *site, void *to_host, void *from_host, size_t bytes, int to_number,
                         int from_number, int async)
{
    require_addresses(site, to_host, from_host, bytes);
    struct channel target = open_numbered(site, to_number), source = open_numbered(site, from_number);
    source.queue = queue_get(source.device, site, async);
    if (bytes == 0)
        return;
    if (target.device == source.device)
        target.queue = source.queue;
    char *to = device_address(&target, "data_arg_dest", (struct range){to_host, bytes});
    char *from = device_address(&source, "data_arg_src", (struct range){from_host, bytes});
    if (target.device != source.device)
        copy_through_host(&target, to, &source, from, bytes);
    else if (to != from)
        channel_copy_within(&source, to, from, bytes);
    channel_close(&source);
}

void acc_memcpy_d2d(void *to, void *from, size_t bytes, int to_device, int from_device)
{
    ROUTINE_SITE(site);
    copy_between(&site, to, from, bytes, to_device, from_device, acc_async_sync);
}

void acc_memcpy_d2d_async(void *to, void *from, size_t bytes, int to_device, int from_device, int async)
{
    ROUTINE_SITE(site);
    copy_between(&site, to, from, bytes, to_device, from_device, async);
}

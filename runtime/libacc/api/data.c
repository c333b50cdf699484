/* The routines that equal data directives, and those that ask or change what is present. */
#include "openacc.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/managed/coherence.h"
#include "runtime/libacc/profile/events.h"

/* The standard's name for the parameter, since a routine knows no other. */
static const char data_name[] = "data_arg";

static void require_address(const struct accc_site *site, const void *address)
{
    if (!address)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the address is a null pointer");
}

/* ---- Queries ---- */

/* A tool's callback may ask in the middle of a directive, which has the data lock. */
static void lock_for_query(struct device *device)
{
    if (profile_is_in_action())
        pthread_rwlock_rdlock(&device->present.shape_lock);
    else
        pthread_mutex_lock(&device->data_lock);
}

static void unlock_after_query(struct device *device)
{
    if (profile_is_in_action())
        pthread_rwlock_unlock(&device->present.shape_lock);
    else
        pthread_mutex_unlock(&device->data_lock);
}

void *acc_deviceptr(void *host)
{
    ROUTINE_SITE(site);
    struct device *device = current_device(&site);
    if (!host || device_is_transparent(device))
        return host;
    lock_for_query(device);
    struct mapping *mapping = present_find(&device->present, host, 1);
    void *address = mapping ? mapping_translate(mapping, host) : NULL;
    if (mapping && !profile_is_in_action())
        mapping->is_exposed = true;
    unlock_after_query(device);
    return address || !coherence_is_shared(device, host) ? address : host;
}

void *acc_hostptr(void *address)
{
    ROUTINE_SITE(site);
    struct device *device = current_device(&site);
    if (!address || device_is_transparent(device))
        return address;
    lock_for_query(device);
    const struct mapping *mapping = present_find_by_device(&device->present, address);
    void *host = mapping ? mapping->host.start + ((char *)address - mapping->device.start) : NULL;
    unlock_after_query(device);
    return host || !coherence_is_shared(device, address) ? host : address;
}

int acc_is_present(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    struct device *device = current_device(&site);
    if (coherence_is_shared(device, host))
        return true;
    lock_for_query(device);
    const struct mapping *mapping = present_find(&device->present, host, 1);
    bool is_present = mapping && range_contains(mapping->host, host, bytes) &&
                      (mapping->origin != MAPPING_INFERRED || profile_is_in_action());
    unlock_after_query(device);
    return is_present;
}

/* ---- Routines that equal directives ---- */

static void enter(const struct accc_site *site, unsigned flags, void *host, size_t bytes, int async)
{
    if (bytes > 0)
        require_address(site, host);
    accc_enter_data(site, async, &(struct accc_map){.name = data_name, .flags = flags, .base = host, .bytes = bytes},
                    1);
}

/* Unlike the directive, these routines need the data to be present (section 3.2.19). */
static void leave(const struct accc_site *site, unsigned flags, void *host, size_t bytes, int async)
{
    if (bytes > 0) {
        require_address(site, host);
        profile_refuse_in_action(site);
        struct device *device = current_device(site);
        pthread_mutex_lock(&device->data_lock);
        if (!coherence_is_shared(device, host) && !present_find(&device->present, host, bytes))
            present_fail_absent(site, data_name, (struct range){host, bytes});
        pthread_mutex_unlock(&device->data_lock);
    }
    accc_exit_data(site, async, &(struct accc_map){.name = data_name, .flags = flags, .base = host, .bytes = bytes}, 1);
}

static void update(const struct accc_site *site, unsigned flags, void *host, size_t bytes, int async)
{
    if (bytes > 0)
        require_address(site, host);
    accc_update(site, async, &(struct accc_map){.name = data_name, .flags = flags, .base = host, .bytes = bytes}, 1);
}

static void attach(const struct accc_site *site, void **pointer, int async)
{
    require_address(site, pointer);
    accc_enter_data(site, async, &(struct accc_map){.name = "ptr_addr", .flags = ACCC_MAP_ATTACH, .pointer = pointer},
                    1);
}

static void detach(const struct accc_site *site, unsigned flags, void **pointer, int async)
{
    require_address(site, pointer);
    struct accc_map map = {.name = "ptr_addr", .flags = ACCC_MAP_ATTACH | flags, .pointer = pointer};
    accc_exit_data(site, async, &map, 1);
}

void *acc_copyin(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    enter(&site, ACCC_MAP_IN, host, bytes, acc_async_sync);
    return acc_deviceptr(host);
}

void acc_copyin_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    enter(&site, ACCC_MAP_IN, host, bytes, async);
}

void *acc_create(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    enter(&site, 0, host, bytes, acc_async_sync);
    return acc_deviceptr(host);
}

void acc_create_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    enter(&site, 0, host, bytes, async);
}

void acc_copyout(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    leave(&site, ACCC_MAP_OUT, host, bytes, acc_async_sync);
}

void acc_copyout_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    leave(&site, ACCC_MAP_OUT, host, bytes, async);
}

void acc_copyout_finalize(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    leave(&site, ACCC_MAP_OUT | ACCC_MAP_FINALIZE, host, bytes, acc_async_sync);
}

void acc_copyout_finalize_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    leave(&site, ACCC_MAP_OUT | ACCC_MAP_FINALIZE, host, bytes, async);
}

void acc_delete(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    leave(&site, 0, host, bytes, acc_async_sync);
}

void acc_delete_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    leave(&site, 0, host, bytes, async);
}

void acc_delete_finalize(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    leave(&site, ACCC_MAP_FINALIZE, host, bytes, acc_async_sync);
}

void acc_delete_finalize_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    leave(&site, ACCC_MAP_FINALIZE, host, bytes, async);
}

void acc_update_device(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    update(&site, ACCC_MAP_IN, host, bytes, acc_async_sync);
}

void acc_update_device_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    update(&site, ACCC_MAP_IN, host, bytes, async);
}

void acc_update_self(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    update(&site, ACCC_MAP_OUT, host, bytes, acc_async_sync);
}

void acc_update_self_async(void *host, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    update(&site, ACCC_MAP_OUT, host, bytes, async);
}

void acc_attach(void **pointer)
{
    ROUTINE_SITE(site);
    attach(&site, pointer, acc_async_sync);
}

void acc_attach_async(void **pointer, int async)
{
    ROUTINE_SITE(site);
    attach(&site, pointer, async);
}

void acc_detach(void **pointer)
{
    ROUTINE_SITE(site);
    detach(&site, 0, pointer, acc_async_sync);
}

void acc_detach_async(void **pointer, int async)
{
    ROUTINE_SITE(site);
    detach(&site, 0, pointer, async);
}

void acc_detach_finalize(void **pointer)
{
    ROUTINE_SITE(site);
    detach(&site, ACCC_MAP_FINALIZE, pointer, acc_async_sync);
}

void acc_detach_finalize_async(void **pointer, int async)
{
    ROUTINE_SITE(site);
    detach(&site, ACCC_MAP_FINALIZE, pointer, async);
}

void *acc_pcopyin(void *host, size_t bytes)
{
    return acc_copyin(host, bytes);
}

void *acc_present_or_copyin(void *host, size_t bytes)
{
    return acc_copyin(host, bytes);
}

void *acc_pcreate(void *host, size_t bytes)
{
    return acc_create(host, bytes);
}

void *acc_present_or_create(void *host, size_t bytes)
{
    return acc_create(host, bytes);
}

/* ---- The user's own device memory ---- */

/* The standard leaves this undefined for shared memory. Here it works as elsewhere, so that a program which reads the
 * result through the device address gets it. */
void acc_map_data(void *host, void *address, size_t bytes)
{
    ROUTINE_SITE(site);
    require_address(&site, host);
    require_address(&site, address);
    if (bytes == 0)
        error_fatal(&site, ERROR_INVALID_ARGUMENT, "cannot map 0 bytes at %p", host);
    struct device *device = current_device(&site);
    if (coherence_manages(device, address))
        error_fatal(&site, ERROR_INVALID_ARGUMENT, "%p is managed memory, not a device's; use acc_malloc", address);
    struct range range = {host, bytes};
    profile_refuse_in_action(&site);
    pthread_mutex_lock(&device->data_lock);
    struct mapping *mapping = present_find(&device->present, host, bytes);
    if (mapping)
        present_fail_collision(&site, data_name, range, mapping, false);
    mapping = present_add(&device->present, range, address, data_name, &site);
    mapping->counts[COUNTER_DYNAMIC] = 1;
    mapping->is_exposed = true;
    clauses_announce(acc_ev_create, &(struct channel){.device = device, .site = &site}, mapping);
    pthread_mutex_unlock(&device->data_lock);
}

void acc_unmap_data(void *host)
{
    ROUTINE_SITE(site);
    require_address(&site, host);
    profile_refuse_in_action(&site);
    struct device *device = current_device(&site);
    pthread_mutex_lock(&device->data_lock);
    struct mapping *mapping = present_find(&device->present, host, 1);
    if (!mapping || mapping->block || mapping->host.start != host)
        error_fatal(&site, ERROR_INVALID_ARGUMENT, "%p is not an address that acc_map_data has mapped", host);
    if (mapping->counts[COUNTER_STRUCTURED] > 0)
        error_fatal(&site, ERROR_PRESENT, "the data at %s is still in use by a data or compute construct",
                    range_text(mapping->host).text);
    clauses_announce(acc_ev_delete, &(struct channel){.device = device, .site = &site}, mapping);
    present_remove(&device->present, mapping);
    pthread_mutex_unlock(&device->data_lock);
}

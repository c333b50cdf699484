/* OpenACC's data routines: those that do the same as a data directive, such as acc_copyin, and those that query or
 * change the present table, such as acc_is_present and acc_map_data. */
#include "openacc.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"

/* A routine does not know the name of the user's variable, so messages use the standard's name for the parameter. */
static const char data_name[] = "data_arg";

static void require_address(const struct accc_site *site, const void *address)
{
    if (!address)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the address is a null pointer");
}

/* ---- Queries ---- */

/* A tool's callback may call these in the middle of a directive, which already holds the data lock. */
static void lock_for_query(struct device *device)
{
    if (profile_is_in_action())
        pthread_rwlock_rdlock(&device->present->shape_lock);
    else
        pthread_mutex_lock(&device->data_lock);
}

static void unlock_after_query(struct device *device)
{
    if (profile_is_in_action())
        pthread_rwlock_unlock(&device->present->shape_lock);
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
    struct mapping *mapping = present_find(device->present, host, 1);
    void *address = mapping ? mapping_translate(mapping, host) : NULL;
    if (mapping && !profile_is_in_action())
        mapping->is_exposed = true;
    unlock_after_query(device);
    return address || !device_is_shared(device, host) ? address : host;
}

void *acc_hostptr(void *address)
{
    ROUTINE_SITE(site);
    struct device *device = current_device(&site);
    if (!address || device_is_transparent(device))
        return address;
    lock_for_query(device);
    const struct mapping *mapping = present_find_by_device(device->present, address);
    void *host = mapping ? mapping->host.start + ((char *)address - mapping->device.start) : NULL;
    unlock_after_query(device);
    return host || !device_is_shared(device, address) ? host : address;
}

int acc_is_present(void *host, size_t bytes)
{
    ROUTINE_SITE(site);
    struct device *device = current_device(&site);
    if (device_is_shared(device, host))
        return true;
    lock_for_query(device);
    const struct mapping *mapping = present_find(device->present, host, 1);
    bool is_present = mapping && range_contains(mapping->host, host, bytes) &&
                      (mapping->origin != MAPPING_INFERRED || profile_is_in_action());
    unlock_after_query(device);
    return is_present;
}

/* ---- Routines that do the same as directives ---- */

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
        if (!device_is_shared(device, host) && !present_find(device->present, host, bytes))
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

static void attach(const struct accc_site *site, unsigned flags, void **pointer, int async)
{
    require_address(site, pointer);
    struct accc_map map = {.name = "ptr_addr", .flags = ACCC_MAP_ATTACH | flags, .pointer = pointer};
    accc_enter_data(site, async, &map, 1);
}

static void detach(const struct accc_site *site, unsigned flags, void **pointer, int async)
{
    require_address(site, pointer);
    struct accc_map map = {.name = "ptr_addr", .flags = ACCC_MAP_ATTACH | flags, .pointer = pointer};
    accc_exit_data(site, async, &map, 1);
}

#define ENTERING_ROUTINE(name, flags)                     \
    void *name(void *host, size_t bytes)                  \
    {                                                     \
        ROUTINE_SITE(site);                               \
        enter(&site, flags, host, bytes, acc_async_sync); \
        return acc_deviceptr(host);                       \
    }
#define RANGE_ROUTINE(name, action, flags)                 \
    void name(void *host, size_t bytes)                    \
    {                                                      \
        ROUTINE_SITE(site);                                \
        action(&site, flags, host, bytes, acc_async_sync); \
    }
#define QUEUED_RANGE_ROUTINE(name, action, flags)  \
    void name(void *host, size_t bytes, int async) \
    {                                              \
        ROUTINE_SITE(site);                        \
        action(&site, flags, host, bytes, async);  \
    }
#define POINTER_ROUTINE(name, action, flags)           \
    void name(void **pointer)                          \
    {                                                  \
        ROUTINE_SITE(site);                            \
        action(&site, flags, pointer, acc_async_sync); \
    }
#define QUEUED_POINTER_ROUTINE(name, action, flags) \
    void name(void **pointer, int async)            \
    {                                               \
        ROUTINE_SITE(site);                         \
        action(&site, flags, pointer, async);       \
    }

ENTERING_ROUTINE(acc_copyin, ACCC_MAP_IN)
ENTERING_ROUTINE(acc_pcopyin, ACCC_MAP_IN)
ENTERING_ROUTINE(acc_present_or_copyin, ACCC_MAP_IN)
ENTERING_ROUTINE(acc_create, 0)
ENTERING_ROUTINE(acc_pcreate, 0)
ENTERING_ROUTINE(acc_present_or_create, 0)
QUEUED_RANGE_ROUTINE(acc_copyin_async, enter, ACCC_MAP_IN)
QUEUED_RANGE_ROUTINE(acc_create_async, enter, 0)
RANGE_ROUTINE(acc_copyout, leave, ACCC_MAP_OUT)
QUEUED_RANGE_ROUTINE(acc_copyout_async, leave, ACCC_MAP_OUT)
RANGE_ROUTINE(acc_copyout_finalize, leave, ACCC_MAP_OUT | ACCC_MAP_FINALIZE)
QUEUED_RANGE_ROUTINE(acc_copyout_finalize_async, leave, ACCC_MAP_OUT | ACCC_MAP_FINALIZE)
RANGE_ROUTINE(acc_delete, leave, 0)
QUEUED_RANGE_ROUTINE(acc_delete_async, leave, 0)
RANGE_ROUTINE(acc_delete_finalize, leave, ACCC_MAP_FINALIZE)
QUEUED_RANGE_ROUTINE(acc_delete_finalize_async, leave, ACCC_MAP_FINALIZE)
RANGE_ROUTINE(acc_update_device, update, ACCC_MAP_IN)
QUEUED_RANGE_ROUTINE(acc_update_device_async, update, ACCC_MAP_IN)
RANGE_ROUTINE(acc_update_self, update, ACCC_MAP_OUT)
QUEUED_RANGE_ROUTINE(acc_update_self_async, update, ACCC_MAP_OUT)
POINTER_ROUTINE(acc_attach, attach, 0)
QUEUED_POINTER_ROUTINE(acc_attach_async, attach, 0)
POINTER_ROUTINE(acc_detach, detach, 0)
QUEUED_POINTER_ROUTINE(acc_detach_async, detach, 0)
POINTER_ROUTINE(acc_detach_finalize, detach, ACCC_MAP_FINALIZE)
QUEUED_POINTER_ROUTINE(acc_detach_finalize_async, detach, ACCC_MAP_FINALIZE)

/* ---- The user's own device memory ---- */

/* The standard leaves this undefined for shared memory. libacc treats it as on any other device, so that a program can
 * read a kernel's result through the device address. */
void acc_map_data(void *host, void *address, size_t bytes)
{
    ROUTINE_SITE(site);
    require_address(&site, host);
    require_address(&site, address);
    if (bytes == 0)
        error_fatal(&site, ERROR_INVALID_ARGUMENT, "cannot map 0 bytes at %p", host);
    struct device *device = current_device(&site);
    if (device_mirrors(device, address))
        error_fatal(&site, ERROR_INVALID_ARGUMENT, "%p is managed memory, not a device's; use acc_malloc", address);
    struct range range = {host, bytes};
    profile_refuse_in_action(&site);
    pthread_mutex_lock(&device->data_lock);
    struct mapping *mapping = present_find(device->present, host, bytes);
    if (mapping)
        present_fail_collision(&site, data_name, range, mapping, false);
    if ((mapping = present_overlap_on_device(device->present, (struct range){address, bytes})))
        error_fatal(&site, ERROR_PRESENT,
                    "the device memory at %s is mapped already, to the host's %s\n"
                    "  note: call acc_unmap_data for that first, or map another part of the allocation",
                    range_text((struct range){address, bytes}).text, range_text(mapping->host).text);
    mapping = present_add(device->present, range, address, data_name, &site);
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
    struct mapping *mapping = present_find(device->present, host, 1);
    if (!mapping || mapping->block || mapping->host.start != host)
        error_fatal(&site, ERROR_INVALID_ARGUMENT, "%p is not an address that acc_map_data has mapped", host);
    if (mapping->counts[COUNTER_STRUCTURED] > 0)
        error_fatal(&site, ERROR_PRESENT, "the data at %s is still in use by a data or compute construct",
                    range_text(mapping->host).text);
    clauses_announce(acc_ev_delete, &(struct channel){.device = device, .site = &site}, mapping);
    present_remove(device->present, mapping);
    pthread_mutex_unlock(&device->data_lock);
}

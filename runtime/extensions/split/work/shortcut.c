/* The permissions to take the shortcut are kept in a small hash table with no lock. They are only hints, so it is
 * harmless if threads overwrite each other's. */
#include "runtime/extensions/split/work/shortcut.h"

#include "runtime/extensions/profile/reports.h"
#include "runtime/extensions/split/memory/turn.h"
#include "runtime/extensions/split/settings.h"
#include "runtime/libacc/pool/kernels/kernel.h"

enum { PERMISSION_BITS = 8 };

static struct permission {
    _Atomic uint64_t key;
    atomic_int launches;
} permissions[1 << PERMISSION_BITS];

static uint64_t key_of(const struct accc_kernel *kernel, const struct accc_shape *shape)
{
    const uint64_t mixer = 0x9E3779B97F4A7C15;
    return (((uintptr_t)kernel * mixer + (uint64_t)shape->trips[0]) * mixer + (uint64_t)shape->work) * mixer;
}

bool shortcut_allow(const struct split_device *device, const struct accc_kernel *kernel, const struct accc_shape *shape)
{
    uint64_t key = key_of(kernel, shape);
    struct permission *permission = &permissions[key >> (64 - PERMISSION_BITS)];
    atomic_store_explicit(&permission->key, key, memory_order_relaxed);
    atomic_store_explicit(&permission->launches, SHORTCUT_LAUNCHES, memory_order_relaxed);
    /* The launch in progress may have temporary replicas for its parameters, which are about to be freed. */
    return device->lends_host_memory && atomic_load(&device->away_count) <= kernel->parameter_count;
}

static bool take_permission(const struct accc_kernel *kernel, const struct accc_shape *shape)
{
    uint64_t key = key_of(kernel, shape);
    struct permission *permission = &permissions[key >> (64 - PERMISSION_BITS)];
    int launches = atomic_load_explicit(&permission->launches, memory_order_relaxed);
    if (launches <= 0 || atomic_load_explicit(&permission->key, memory_order_relaxed) != key)
        return false;
    atomic_store_explicit(&permission->launches, launches - 1, memory_order_relaxed);
    return true;
}

/* A relaxed load is enough, since shortcut_run checks again under the lock. */
static bool is_all_at_home(const struct split_device *device)
{
    return device->lends_host_memory && atomic_load_explicit(&device->away_count, memory_order_relaxed) == 0 &&
           !profile_is_on() && settings_thread_tenths() == ACCC_SPLIT_AUTO;
}

bool shortcut_is_open(struct device_context *context, const struct accc_map *maps, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (maps[i].flags & (ACCC_MAP_ZERO | ACCC_MAP_CAPTURE))
            return false;
    return is_all_at_home((struct split_device *)context);
}

void shortcut_note_late_data(struct device_context *context)
{
    struct split_device *device = (struct split_device *)context;
    pthread_mutex_lock(&device->lock);
    device->shortcuts++;
    pthread_mutex_unlock(&device->lock);
}

/* Whether an argument is a device address, as from acc_deviceptr or host_data. The kernel could not use that on the
 * host. */
static bool has_device_address(const struct split_device *device, const struct accc_kernel *kernel,
                               const char *arguments)
{
    for (const struct accc_parameter *parameter = kernel->parameters;
         parameter < kernel->parameters + kernel->parameter_count; parameter++) {
        if (parameter->kind == ACCC_PARAMETER_VALUE)
            continue;
        const struct accc_pointer *pointer = parameter_pointer(parameter, arguments);
        uintptr_t address = (uintptr_t)pointer->inside;
        if (parameter->kind == ACCC_PARAMETER_DEVICE || (address >= device->lowest && address <= device->highest &&
                                                         range_set_find(&device->replicas, pointer->inside, 1)))
            return true;
    }
    return false;
}

/* The kernel is short, so this simply holds the device's lock while it runs, instead of taking a turn on everything. */
bool shortcut_run(struct device_context *context, const struct accc_kernel *kernel, const void *arguments,
                  const struct accc_shape *shape)
{
    struct split_device *device = (struct split_device *)context;
    if (!is_all_at_home(device) || !take_permission(kernel, shape))
        return false;
    pthread_mutex_lock(&device->lock);
    bool is_open = !device->turns && is_all_at_home(device) && !has_device_address(device, kernel, arguments);
    if (is_open) {
        device->shortcuts++;
        cpu_run_on_pool(NULL, kernel, arguments, shape, NULL);
    }
    pthread_mutex_unlock(&device->lock);
    return is_open;
}

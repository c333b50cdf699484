/* The registry of devices. It asks the drivers which devices exist, keeps a list for each device type, and chooses the
 * default device from the program's targets and the environment. */
#include "runtime/libacc/devices/registry.h"

#include "runtime/libacc/base/cuda_use.h"
#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/base/ranks.h"
#include "runtime/libacc/devices/state.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A type's first name is the one that messages use. */
static const struct {
    const char *name;
    acc_device_t type;
} type_names[] = {
    {"host", acc_device_host},       {"multicore", acc_device_multicore}, {"opencl", acc_device_opencl},
    {"nvidia", acc_device_nvidia},   {"radeon", acc_device_radeon},       {"not_host", acc_device_not_host},
    {"default", acc_device_default}, {"tesla", acc_device_nvidia},        {"gpu", acc_device_opencl},
    {"cuda", acc_device_nvidia},     {"*", acc_device_default},
};

static unsigned targets;
static atomic_uint settled_targets;
static bool has_mixed_targets;
static struct device_list lists[DEVICE_TYPE_COUNT];
static struct device *host, *multicore;

/* All devices are in one linked list, the chain, oldest first. It only grows, so it can be read without the lock. */
enum { FIRST_LASTING_NUMBER = 10000 };
static pthread_mutex_t chain_lock = PTHREAD_MUTEX_INITIALIZER;
static struct device *_Atomic chain;

acc_device_t registry_type_named(const char *name)
{
    static const char prefix[] = "acc_device_";
    if (strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    for (size_t i = 0; i < sizeof type_names / sizeof *type_names; i++)
        if (strcmp(name, type_names[i].name) == 0)
            return type_names[i].type;
    return acc_device_none;
}

const char *registry_type_name(acc_device_t type)
{
    for (size_t i = 0; i < sizeof type_names / sizeof *type_names; i++)
        if (type == type_names[i].type)
            return type_names[i].name;
    return "none";
}

/* ---- The chain of devices ---- */

static struct device *create_device(const struct device_driver *driver, const struct device_description *description)
{
    struct device *device = memory_allocate(1, sizeof *device);
    device->driver = driver;
    device->description = description;
    device->type = description->type;
    device->target = description->target;
    device->shares_memory = description->shares_memory;
    pthread_mutex_init(&device->data_lock, NULL);
    pthread_mutex_init(&device->stream_lock, NULL);
    pthread_mutex_init(&device->heap.lock, NULL);

    pthread_mutex_lock(&chain_lock);
    struct device *_Atomic *link = &chain;
    for (device->lasting_number = FIRST_LASTING_NUMBER; atomic_load(link); link = &atomic_load(link)->next)
        device->lasting_number++;
    atomic_store(link, device);
    pthread_mutex_unlock(&chain_lock);
    return device;
}

void registry_for_each(void (*visit)(struct device *device, void *context), void *context)
{
    for (struct device *device = atomic_load(&chain); device; device = atomic_load(&device->next))
        visit(device, context);
}

struct device *registry_find(struct device_list list, int number)
{
    if (number < list.count || list.count == 0)
        return number >= 0 && list.count > 0 ? list.devices[number] : NULL;
    struct device *device = atomic_load(&chain);
    while (device && device->lasting_number != number)
        device = atomic_load(&device->next);
    return device && device->type == list.devices[0]->type && !atomic_load(&device->is_released) ? device : NULL;
}

int registry_number(struct device_list list, const struct device *device)
{
    for (int i = 0; i < list.count; i++)
        if (list.devices[i] == device)
            return i;
    return device->lasting_number;
}

struct device *registry_add_part(struct device *parent, const struct device_description *description)
{
    struct device *part = atomic_load(&chain);
    while (part && !(part->driver == parent->driver && atomic_exchange(&part->is_released, false)))
        part = atomic_load(&part->next);
    if (!part)
        part = create_device(parent->driver, description);
    part->description = description;
    part->shares_memory = parent->shares_memory;
    part->parent = parent;
    atomic_fetch_add(&parent->part_count, 1);
    return part;
}

void registry_remove_part(struct device *part)
{
    atomic_fetch_sub(&part->parent->part_count, 1);
    atomic_store(&part->is_released, true);
}

/* ---- Discovery ---- */

/* Works out which targets the whole program supports. If the modules have none in common, the thread pool is used,
 * since every kernel has CPU code. `targets` stays 0 for a program with no modules, which only calls library
 * routines. */
static void read_targets(void)
{
    struct module_targets found = modules_targets();
    has_mixed_targets = found.are_at_odds;
    targets = found.are_at_odds ? ACCC_TARGET_MULTICORE : found.common ? found.common : found.any;
}

static void discover_cpu(void)
{
    read_targets();
    const struct device_description *descriptions;
    const char *reason;
    const struct device_driver *driver = drivers_find(ACCC_TARGET_MULTICORE);
    size_t count = driver->discover(&descriptions, &reason);
    for (size_t i = 0; i < count; i++)
        if (descriptions[i].type == acc_device_host)
            host = create_device(driver, &descriptions[i]);
        else if (descriptions[i].shares_memory == !(targets & ACCC_TARGET_SEPARATE))
            multicore = create_device(driver, &descriptions[i]);
    lists[acc_device_host] = (struct device_list){acc_device_host, &host, 1, NULL};
    lists[acc_device_multicore] = (struct device_list){acc_device_multicore, &multicore, targets != ACCC_TARGET_HOST,
                                                       "the program was compiled with -ta=host"};
}

static void list_vendor(acc_device_t type)
{
    const struct device_list *all = &lists[acc_device_opencl];
    struct device **devices = memory_allocate(all->count, sizeof *devices);
    lists[type] = (struct device_list){.type = type, .devices = devices};
    for (int i = 0; i < all->count; i++)
        if (all->devices[i]->description->vendor_type == type)
            devices[lists[type].count++] = all->devices[i];
}

static void discover_opencl(void)
{
    struct device_list *list = &lists[acc_device_opencl];
    *list = (struct device_list){.type = acc_device_opencl};
    if (targets && !(targets & ACCC_TARGET_OPENCL)) {
        list->reason = "the program, or a part of it, was compiled without -ta=opencl";
        return;
    }
    const struct device_description *descriptions;
    const struct device_driver *driver = drivers_find(ACCC_TARGET_OPENCL);
    list->count = (int)driver->discover(&descriptions, &list->reason);
    extension_start_if_wanted(EXTENSION_SPLIT);
    if (list->count > 0 && hooks.split && !descriptions[0].is_shared)
        driver = hooks.split->choose_driver(driver, targets);
    if (list->count > 0)
        atomic_store(&settled_targets, targets);
    struct device **devices = memory_allocate(list->count, sizeof *devices);
    for (int i = 0; i < list->count; i++)
        devices[i] = create_device(driver, &descriptions[i]);
    list->devices = devices;
    list_vendor(acc_device_nvidia);
    list_vendor(acc_device_radeon);
}

/* The devices of exactly that type, with no fallback to another type. */
static struct device_list exact_list(acc_device_t type)
{
    static pthread_once_t cpu_once = PTHREAD_ONCE_INIT, opencl_once = PTHREAD_ONCE_INIT;
    pthread_once(&cpu_once, discover_cpu);
    if (type != acc_device_host && type != acc_device_multicore)
        pthread_once(&opencl_once, discover_opencl);
    return lists[type];
}

unsigned registry_settled_targets(void)
{
    return atomic_load(&settled_targets);
}

struct device *registry_multicore(void)
{
    exact_list(acc_device_host);
    return multicore;
}

/* ---- ACC_PARTITION ---- */

static bool has_partition;

static void read_partition(void)
{
    has_partition = getenv("ACC_PARTITION");
}

static bool is_partitioned(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_partition);
    return has_partition;
}

/* If the list contains the device `whole`, replaces it by its parts. */
static void list_parts(struct device_list *list, const struct device *whole, struct device *const *parts, size_t count)
{
    int place = registry_number(*list, whole);
    if (place >= list->count)
        return;
    size_t after = (size_t)(list->count - place - 1);
    struct device **devices = memory_allocate(place + count + after, sizeof *devices);
    memcpy(devices, list->devices, place * sizeof *devices);
    memcpy(devices + place, parts, count * sizeof *devices);
    memcpy(devices + place + count, list->devices + place + 1, after * sizeof *devices);
    if (whole->type == acc_device_opencl)
        free((void *)list->devices);
    list->devices = devices;
    list->count += (int)count - 1;
}

/* Divides the list's first device as ACC_PARTITION says, and returns the updated list. */
static struct device_list apply_partition(struct device_list list)
{
    struct device *whole = list.devices[0], **parts;
    extension_start(EXTENSION_PARTS);
    size_t count = hooks.parts->divide_default(whole, &parts);
    if (count == 0)
        return list;
    for (size_t i = 0; i < count; i++)
        parts[i]->is_listed = true;
    for (int type = 0; type < DEVICE_TYPE_COUNT; type++)
        list_parts(&lists[type], whole, parts, count);
    free(parts);
    return lists[list.type];
}

/* ---- Defaults ---- */

/* The best devices other than the host. For a GPU this is its vendor's list, so that a program which loops over the
 * devices of the current type does not get OpenCL's CPU devices too. */
static struct device_list best_accelerators(void)
{
    struct device_list pool = exact_list(acc_device_multicore);
    if (!(targets & ACCC_TARGET_OPENCL))
        return pool;
    struct device_list opencl = exact_list(acc_device_opencl);
    const struct device_description *first = opencl.count > 0 ? opencl.devices[0]->description : NULL;
    if ((targets & ACCC_TARGET_MULTICORE) && !(first && (first->is_gpu || opencl.devices[0]->driver->splits)))
        return pool;
    return first && first->vendor_type != acc_device_none ? exact_list(first->vendor_type) : opencl;
}

static struct device_list best_list(void)
{
    struct device_list list = best_accelerators();
    return targets == ACCC_TARGET_HOST ? exact_list(acc_device_host) : list;
}

static struct device_list list_or_else(acc_device_t type, struct device_list (*fallback)(void))
{
    switch (type) {
    case acc_device_default:
        return fallback();
    case acc_device_host:
    case acc_device_multicore:
    case acc_device_opencl:
        return exact_list(type);
    case acc_device_nvidia:
    case acc_device_radeon:
        return exact_list(type).count > 0 ? exact_list(type) : fallback();
    case acc_device_not_host:
        return fallback().type != acc_device_host ? fallback() : best_accelerators();
    default:
        return (struct device_list){.type = type, .reason = "there is no such type"};
    }
}

static struct device_list default_list;
static int default_number; /* negative without ACC_DEVICE_NUM */
static unsigned local_rank;

/* The default device number. If the program has chosen a device through CUDA, it is that one. Otherwise the MPI ranks
 * on a machine take its GPUs in turn, or its other devices if it has no GPU. */
static int usual_number(struct device_list list)
{
    for (int i = 0; i < list.count; i++)
        if (list.devices[i]->description->is_programs_choice)
            return i;
    int gpu_count = 0;
    while (gpu_count < list.count && list.devices[gpu_count]->description->is_gpu)
        gpu_count++;
    return list.count ? (int)local_rank % (gpu_count ? gpu_count : list.count) : 0;
}

void registry_note_choice(acc_device_t type)
{
    static atomic_bool has_warned;
    if (type != acc_device_multicore || atomic_load(&has_warned))
        return;
    const struct accc_module *module;
    for (size_t i = 0; (module = modules_at(i)); i++) {
        bool lacks_multicore = (module->targets & (ACCC_TARGET_OPENCL | ACCC_TARGET_MULTICORE)) == ACCC_TARGET_OPENCL;
        if (module->kernel_count > 0 && lacks_multicore && !atomic_exchange(&has_warned, true))
            error_warn("%s was compiled for a GPU but not for multicore, so its regions run on the CPU's cores as "
                       "fallback code, which can be several times slower\n"
                       "  note: compile it with -acc=gpu,multicore for both devices, or with -acc=multicore",
                       module->file);
    }
}

static void choose_default(void)
{
    char *name = environment_word("ACC_DEVICE_TYPE");
    acc_device_t type = name ? registry_type_named(name) : acc_device_default;
    if (type == acc_device_none)
        error_fatal(
            NULL, ERROR_DEVICE_TYPE_UNAVAILABLE,
            "ACC_DEVICE_TYPE is '%s', but must be host, multicore, opencl, cuda, nvidia, radeon, not_host or default",
            getenv("ACC_DEVICE_TYPE"));
    default_list = list_or_else(type, best_list);
    if (name && strstr(name, "cuda") && default_list.type != acc_device_nvidia) {
        const struct device_list *all = &lists[acc_device_opencl];
        default_list = (struct device_list){
            .reason = all->count > 0 ? "NVIDIA's OpenCL driver, which compiles its kernels, lists none" : all->reason};
    }
    if (name && default_list.count == 0)
        error_fatal(NULL, ERROR_DEVICE_TYPE_UNAVAILABLE, "ACC_DEVICE_TYPE is '%s', but there is no such device: %s",
                    name, default_list.reason);
    if (!name && (targets & ACCC_TARGET_OPENCL) && cuda_use_is_declared() && cuda_use_is_likely() &&
        default_list.count > 0 && default_list.type != acc_device_nvidia)
        error_warn("this program uses CUDA, but its regions run on '%s', whose data CUDA cannot use\n"
                   "  note: OpenCL lists no NVIDIA GPU; accc-info shows what it finds",
                   default_list.devices[0]->description->name);
    if (!name && has_mixed_targets)
        error_warn("this program's files were compiled for different targets, so its regions run on the CPU's cores");
    if (name)
        registry_note_choice(default_list.type);
    extension_start_if_wanted(EXTENSION_SPLIT);
    if (!name && default_list.count > 0 && hooks.split)
        hooks.split->check_default(default_list.devices[0]->driver, targets);
    free(name);
    if (is_partitioned() && default_list.count > 0)
        default_list = apply_partition(default_list);

    long number = -1;
    if (environment_number("ACC_DEVICE_NUM", 0, INT_MAX, &number) && default_list.count > 0 &&
        number >= default_list.count)
        error_fatal(NULL, ERROR_DEVICE_UNAVAILABLE, "ACC_DEVICE_NUM is %ld, but the last %s device is number %d",
                    number, registry_type_name(default_list.type), default_list.count - 1);
    default_number = (int)number;
    local_rank = ranks_on_this_machine().own;
}

/* The list that a thread starts with: ACC_DEVICE_TYPE, or else a GPU if the program was compiled for one, or else the
 * pool. */
static struct device_list starting_list(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* An error callback may ask about devices from inside choose_default. */
    if (!error_is_ending_process())
        pthread_once(&once, choose_default);
    return default_list;
}

int registry_default_number(struct device_list list)
{
    starting_list();
    return default_number < 0 ? usual_number(list) : default_number < list.count ? default_number : 0;
}

struct device_list registry_list(acc_device_t type)
{
    /* The partition changes the lists, so it is made before any is read. */
    if (is_partitioned())
        starting_list();
    return list_or_else(type, starting_list);
}

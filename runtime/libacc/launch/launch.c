/* Prepares and submits a launch. Under the data lock it maps the kernel's globals, gathers data that is mapped in
 * parts, and translates the pointer arguments to device addresses. Then it releases the lock, copies in the arguments
 * that need their own device memory, and hands the launch to the channel. */
#include "runtime/libacc/launch/launch.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/launch/gather.h"
#include "runtime/libacc/launch/globals.h"
#include "runtime/libacc/launch/versions.h"
#include "runtime/libacc/queue/launch_memory.h"

#include <stdlib.h>
#include <string.h>

struct preparation {
    const struct directive *construct;
    struct channel channel;
    struct gathering gathering;
    const struct accc_kernel *kernel;
    const char *host_arguments;
    char *arguments;
    struct range *copies; /* the device memory of each parameter's snapshot; null if no parameter has one */
    bool has_result;
};

static void move_pointer(struct accc_pointer *pointer, const void *inside)
{
    pointer->base = (void *)((uintptr_t)inside + ((uintptr_t)pointer->base - (uintptr_t)pointer->inside));
    pointer->inside = inside;
}

/* ---- Mapped data ---- */

static bool is_mapped(const struct accc_parameter *parameter)
{
    return parameter->kind == ACCC_PARAMETER_MAPPED || parameter->kind == ACCC_PARAMETER_MAYBE_MAPPED;
}

/* Gathers the mappings that the parameter may reach into one block, and returns one of them; or null if there is
 * none. */
static struct mapping *find_mapping(struct preparation *preparation, const struct accc_parameter *parameter)
{
    const struct accc_pointer *pointer = parameter_pointer(parameter, preparation->host_arguments);
    struct gathering *gathering = &preparation->gathering;
    if (!pointer->base)
        return NULL;
    if (pointer->bytes > 0) {
        struct mapping *mapping =
            gather_range(gathering, parameter->name, (struct range){(char *)pointer->inside, pointer->bytes});
        const struct present_table *table = preparation->channel.device->present;
        struct mapping *around =
            parameter->flags & ACCC_MAY_LEAVE_SECTION ? present_find(table, pointer->base, 1) : NULL;
        if (mapping && around && around->origin == MAPPING_EXPLICIT)
            gather_pair(gathering, parameter->name, mapping, around);
        return mapping ? mapping : present_find_target(table, pointer->base);
    }
    struct mapping *mapping = gather_target(gathering, parameter->name, pointer->inside);
    if (!mapping && pointer->inside != pointer->base)
        mapping = gather_target(gathering, parameter->name, pointer->base);
    if (mapping)
        mapping_note_unnamed_use(mapping);
    return mapping;
}

static void gather_partners(struct preparation *preparation, const struct accc_parameter *parameter)
{
    struct mapping *first = find_mapping(preparation, parameter);
    struct mapping *second = find_mapping(preparation, &preparation->kernel->parameters[parameter->partner - 1]);
    if (!first || !second)
        return;
    if (!(parameter->flags & ACCC_ONLY_EQUATED) || first->origin == MAPPING_INFERRED ||
        second->origin == MAPPING_INFERRED)
        gather_pair(&preparation->gathering, parameter->name, first, second);
}

/* Gathering for one parameter may move an earlier parameter's data, so this must finish before any pointer is
 * translated. */
static void gather_parameters(struct preparation *preparation)
{
    const struct accc_kernel *kernel = preparation->kernel;
    for (const struct accc_parameter *parameter = kernel->parameters;
         parameter < kernel->parameters + kernel->parameter_count; parameter++) {
        if (parameter->partner)
            gather_partners(preparation, parameter);
        else if (is_mapped(parameter))
            find_mapping(preparation, parameter);
    }
}

/* Once a kernel has stored pointers in memory, the data that they may point to can no longer be moved permanently. So
 * before such a kernel runs, gather all that the construct's later kernels may need. */
static void gather_for_later_kernels(struct preparation *preparation)
{
    const struct directive *construct = preparation->construct;
    for (const struct accc_map *map = construct->maps; map < construct->maps + construct->count; map++) {
        struct accc_pointer used = {.base = map->base};
        for (const struct accc_map *other = construct->maps; other < construct->maps + construct->count; other++)
            accc_add_section(&used, other);
        if (map->rank == 0 && map->bytes > 0)
            used = (struct accc_pointer){map->base, map->base, map->bytes};
        if (used.bytes > 0 && !(map->flags & ACCC_MAP_NO_CREATE))
            gather_range(&preparation->gathering, map->name, (struct range){(char *)used.inside, used.bytes});
    }
}

static void use_mapping(struct preparation *preparation, struct accc_pointer *pointer, struct mapping *mapping)
{
    mapping->users |= queue_bit(preparation->channel.queue);
    pointer->base = mapping_translate(mapping, pointer->base);
    pointer->inside = mapping->device.start;
}

static _Noreturn void fail_unmapped(const struct accc_site *site, const char *name, const struct accc_pointer *pointer)
{
    if (site->module && (site->module->targets & ACCC_TARGET_MANAGED))
        error_fatal(site, ERROR_NOT_PRESENT,
                    "'%s' points to %p, which is neither present on the device nor in managed memory\n"
                    "  note: %s, or give its extent in a data clause, such as copy(%s[0:n])",
                    name, pointer->inside,
                    hooks.managed && hooks.managed->has_heap() ? "allocate it with malloc"
                                                               : "link with -gpu=managed and allocate it with malloc",
                    name);
    if (pointer->bytes > 0)
        present_fail_absent(site, name, (struct range){(char *)pointer->inside, pointer->bytes});
    error_fatal(site, ERROR_NOT_PRESENT,
                "'%s' points to %p, which is not present on the device\n"
                "  note: give its extent in a data clause, such as copy(%s[0:n])",
                name, pointer->inside, name);
}

static bool needs_no_mapping(struct device *device, const void *address)
{
    return device_manages(device, address) || heap_find(device, address).start;
}

static void translate_mapped(struct preparation *preparation, const struct accc_parameter *parameter)
{
    struct device *device = preparation->channel.device;
    struct accc_pointer *pointer = parameter_pointer(parameter, preparation->arguments);
    if (!pointer->base) {
        pointer->inside = NULL;
        return;
    }
    struct mapping *mapping = NULL;
    if (pointer->bytes == 0 && (parameter->flags & ACCC_LOOKS_BACK))
        mapping = present_find(device->present, (const char *)((uintptr_t)pointer->base - 1), 1);
    if (mapping || (mapping = find_mapping(preparation, parameter))) {
        use_mapping(preparation, pointer, mapping);
        return;
    }
    /* Loose bounds may start before the allocation, so try the pointer itself too. */
    if (!needs_no_mapping(device, pointer->inside) && needs_no_mapping(device, pointer->base))
        pointer->inside = pointer->base;
    if (device->shares_memory || parameter->kind == ACCC_PARAMETER_MAYBE_MAPPED ||
        needs_no_mapping(device, pointer->inside) || tally_has(&device->present->empty_sections, pointer->base))
        return;

    const char *last = (const char *)((uintptr_t)pointer->inside - 1);
    if (pointer->bytes == 0 && (parameter->flags & ACCC_MAY_BE_END) &&
        (mapping = present_find(device->present, last, 1)))
        use_mapping(preparation, pointer, mapping);
    else if ((pointer->bytes > 0 || !heap_find(device, last).start) && !device_reaches_host(device))
        fail_unmapped(preparation->channel.site, parameter->name, pointer);
}

static bool is_shared_and_present(const struct directive *construct, const void *address)
{
    for (unsigned i = 0; i < construct->count; i++)
        if (construct->maps[i].base == address && directive_is_scalar(&construct->maps[i]))
            return true;
    return !construct->queue || tally_has(&construct->device->present->shared_scalars, address);
}

static void translate_if_present(struct preparation *preparation, const struct accc_parameter *parameter)
{
    const struct device *device = preparation->channel.device;
    struct accc_pointer *pointer = parameter_pointer(parameter, preparation->arguments);
    struct mapping *mapping = present_find(device->present, pointer->inside, pointer->bytes);
    if (mapping && !mapping_may_overhang(mapping))
        use_mapping(preparation, pointer, mapping);
    else if (!device->shares_memory || !is_shared_and_present(preparation->construct, pointer->inside))
        *pointer = (struct accc_pointer){0};
}

/* If a device pointer points into a mapping, record that this queue uses the mapping, so that it is not freed before
 * the kernel ends. */
static void note_device_pointer(struct preparation *preparation, const struct accc_parameter *parameter)
{
    const struct accc_pointer *pointer = parameter_pointer(parameter, preparation->arguments);
    struct mapping *mapping = present_find_by_device(preparation->channel.device->present, pointer->inside);
    if (mapping)
        mapping->users |= queue_bit(preparation->channel.queue);
}

static void translate_pointers(struct preparation *preparation)
{
    const struct accc_kernel *kernel = preparation->kernel;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct accc_parameter *parameter = &kernel->parameters[i];
        if (preparation->gathering.loans && (is_mapped(parameter) || parameter->kind == ACCC_PARAMETER_DEVICE)) {
            struct accc_pointer *pointer = parameter_pointer(parameter, preparation->arguments);
            uintptr_t displacement = gather_displacement(&preparation->gathering, pointer->inside);
            move_pointer(pointer, (void *)((uintptr_t)pointer->inside + displacement));
        }
        if (is_mapped(parameter))
            translate_mapped(preparation, parameter);
        else if (parameter->kind == ACCC_PARAMETER_IF_PRESENT)
            translate_if_present(preparation, parameter);
        else if (parameter->kind == ACCC_PARAMETER_DEVICE)
            note_device_pointer(preparation, parameter);
    }
}

static bool needs_tables(const struct device *device, const struct accc_kernel *kernel)
{
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].kind == ACCC_PARAMETER_IF_PRESENT)
            return true;
    return !device_is_transparent(device);
}

/* ---- Snapshots and results ---- */

/* Copies the snapshot and result parameters to new device memory. A snapshot is read at once. A result is read in the
 * queue's order, since earlier work in the queue may still write to it. */
static void take_snapshots(struct preparation *preparation)
{
    const struct accc_kernel *kernel = preparation->kernel;
    struct channel *channel = &preparation->channel;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct accc_parameter *parameter = &kernel->parameters[i];
        bool is_result = parameter->kind == ACCC_PARAMETER_RESULT;
        if (!is_result && parameter->kind != ACCC_PARAMETER_SNAPSHOT)
            continue;
        struct accc_pointer *pointer = parameter_pointer(parameter, preparation->arguments);
        preparation->has_result |= is_result;
        if (pointer->bytes == 0 || !pointer->inside)
            continue;
        if (!preparation->copies)
            preparation->copies = memory_allocate(kernel->parameter_count, sizeof *preparation->copies);

        size_t padding = (uintptr_t)pointer->inside % CACHE_LINE;
        struct range *copy = &preparation->copies[i];
        copy->bytes = padding + pointer->bytes;
        copy->start = channel_allocate(channel, parameter->name, copy->bytes,
                                       (parameter->flags & ACCC_MAY_BE_NEAR) && !check_is_on());
        if (channel->queue && !is_result)
            channel_write(channel, copy->start + padding, pointer->inside, pointer->bytes);
        else
            channel_copy_in(channel, copy->start + padding, pointer->inside, pointer->bytes);
        move_pointer(pointer, copy->start + padding);
    }
}

static void return_snapshots(struct preparation *preparation)
{
    const struct accc_kernel *kernel = preparation->kernel;
    for (unsigned i = 0; preparation->copies && i < kernel->parameter_count; i++) {
        struct range copy = preparation->copies[i];
        if (!copy.start)
            continue;
        const struct accc_pointer *host = parameter_pointer(&kernel->parameters[i], preparation->host_arguments);
        if (kernel->parameters[i].kind == ACCC_PARAMETER_RESULT)
            channel_copy_out(&preparation->channel, (void *)host->inside, copy.start + copy.bytes - host->bytes,
                             host->bytes);
        channel_release(&preparation->channel, copy.start, copy.bytes);
    }
    free(preparation->copies);
}

/* ---- The launch ---- */

/* Copies the launch, its list of globals and its arguments into one allocation. */
static struct device_launch *pack(struct accc_kernel *kernel, const void *arguments, const struct accc_shape *shape,
                                  const struct launch_globals *globals)
{
    size_t global_bytes = globals->count * sizeof *globals->items;
    size_t header_bytes = sizeof(struct device_launch) + global_bytes;
    size_t bytes = header_bytes + CACHE_LINE + kernel->argument_bytes;
    struct device_launch *launch = launch_memory_take(bytes);
    *launch = (struct device_launch){
        .kernel = kernel,
        .arguments = (void *)memory_round_up((uintptr_t)launch + header_bytes, CACHE_LINE),
        .shape = *shape,
        .globals = global_bytes ? memcpy(launch + 1, globals->items, global_bytes) : NULL,
        .global_count = globals->count,
        .bytes = bytes,
    };
    if (kernel->argument_bytes)
        memcpy(launch->arguments, arguments, kernel->argument_bytes);
    return launch;
}

static struct launch_globals lock_and_gather(struct preparation *preparation)
{
    struct device *device = preparation->channel.device;
    struct launch_globals globals = {0};
    pthread_mutex_lock(&device->data_lock);
    channel_await_uploads(&preparation->channel);
    preparation->gathering.pointer_use = preparation->kernel->pointer_use;
    if (!device->shares_memory)
        globals = globals_map(&preparation->gathering, preparation->construct, preparation->kernel);
    if (preparation->gathering.pointer_use & ACCC_STORES_POINTERS)
        gather_for_later_kernels(preparation);
    gather_attached(&preparation->gathering);
    gather_parameters(preparation);
    globals_locate(&preparation->channel, &globals);
    return globals;
}

/* Under -acc=check the launch is not counted in `launches`. The checker takes the data lock during a launch, so a
 * thread that held that lock while it waited for the count would deadlock. */
static void translate_and_unlock(struct preparation *preparation, const struct device_launch *launch)
{
    struct device *device = preparation->channel.device;
    translate_pointers(preparation);
    if (hooks.managed)
        hooks.managed->refuse_stranded(&preparation->channel, launch);
    if (preparation->gathering.pointer_use & ACCC_STORES_POINTERS)
        device->present->stored_turn = device->present->turn;
    if (preparation->gathering.pointer_use & ACCC_STORES_ADDRESSES)
        device->present->addressed_turn = device->present->turn;
    channel_close(&preparation->channel);
    if (!check_is_on())
        atomic_fetch_add(&device->present->launches, 1);
    pthread_mutex_unlock(&device->data_lock);
}

void launch_unchecked(struct channel *channel, struct device_launch *launch)
{
    (hooks.managed ? hooks.managed->launch : channel_launch)(channel, launch);
}

void launch_submit(const struct directive *construct, struct accc_kernel *kernel, const void *arguments,
                   const struct accc_shape *shape, struct split_plan *split)
{
    struct device *device = construct->device;
    if (device->target == ACCC_TARGET_OPENCL && !kernel->source)
        error_fatal(kernel->site, ERROR_WRONG_DEVICE_TYPE,
                    "this region was not compiled for OpenCL, which is the current device's type\n"
                    "  note: compile it with -ta=opencl, or set ACC_DEVICE_TYPE=multicore");
    struct preparation preparation = {
        .construct = construct,
        .channel = {.device = device, .queue = construct->queue, .site = kernel->site},
        .kernel = kernel,
        .host_arguments = arguments,
    };
    struct channel *channel = &preparation.channel;

    struct gathering *gathering = &preparation.gathering;
    gathering->channel = channel;

    struct launch_globals globals = {0};
    bool is_translated = needs_tables(device, kernel);
    if (is_translated)
        globals = lock_and_gather(&preparation);
    struct device_launch *launch = pack(kernel, arguments, shape, &globals);
    launch->device = device;
    launch->split = split;
    preparation.arguments = launch->arguments;
    if (is_translated)
        translate_and_unlock(&preparation, launch);
    if (shape->next && !versions_arrays_are_apart(launch, arguments))
        launch->shape = *shape->next;
    launch->shape.next = NULL;

    take_snapshots(&preparation);
    (check_is_on() ? hooks.check->launch : launch_unchecked)(channel, launch);
    return_snapshots(&preparation);
    if (preparation.has_result)
        channel_close_and_wait(channel);
    else
        channel_close_early(channel);
    if (is_translated && !check_is_on())
        atomic_fetch_sub(&device->present->launches, 1);

    if (globals.maps || gathering->loans) {
        pthread_mutex_lock(&device->data_lock);
        if (gathering->loans)
            gather_return(gathering);
        if (globals.maps)
            globals_unmap(channel, &globals);
        channel_close(channel);
        pthread_mutex_unlock(&device->data_lock);
    }
}

/* Maps globals as if the construct had named them in implicit clauses. Which ones a kernel needs is remembered until
 * the set of modules changes. */
#include "runtime/libacc/launch/globals.h"

#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

struct kernel_globals {
    const struct accc_kernel *kernel;
    struct needs needs;
    UT_hash_handle hh;
};

static void forget_needs(struct device *device)
{
    struct kernel_globals *entry = device->kernel_globals;
    HASH_CLEAR(hh, device->kernel_globals);
    while (entry) {
        struct kernel_globals *next = entry->hh.next;
        modules_free_needs(&entry->needs);
        free(entry);
        entry = next;
    }
}

static const struct needs *needs_of(struct device *device, const struct accc_kernel *kernel)
{
    unsigned generation = modules_generation();
    if (device->kernel_globals_generation != generation)
        forget_needs(device);
    device->kernel_globals_generation = generation;

    struct kernel_globals *entry;
    HASH_FIND_PTR(device->kernel_globals, &kernel, entry);
    if (!entry) {
        entry = memory_allocate(1, sizeof *entry);
        entry->kernel = kernel;
        modules_add_needs(&entry->needs, kernel->needs);
        HASH_ADD_PTR(device->kernel_globals, kernel, entry);
    }
    return &entry->needs;
}

/* Functions, and the landmarks of the managed heap, have an address and no data. */
static bool is_only_address(const struct accc_global *global)
{
    return (global->flags & ACCC_GLOBAL_FUNCTION) || (hooks.managed && hooks.managed->is_landmark(global->host));
}

static struct accc_map implicit_map(const struct accc_global *global)
{
    unsigned flags = ACCC_MAP_IMPLICIT | ACCC_MAP_IN | (global->flags & ACCC_GLOBAL_WRITTEN ? ACCC_MAP_OUT : 0);
    if (global->flags & ACCC_GLOBAL_RESIDENT)
        flags |= ACCC_MAP_CONSTANT;
    return (struct accc_map){.name = global->name,
                             .flags = flags,
                             .base = global->host,
                             .bytes = global->bytes,
                             .layout = global->layout,
                             .deep = global->deep};
}

/* Copies in a global that is to stay on the device. The copy is synchronous, since any queue may use the global
 * next. */
static void make_resident(const struct channel *launch, const struct accc_global *global)
{
    struct channel channel = {.device = launch->device, .site = launch->site};
    struct accc_map map = implicit_map(global);
    struct pieces pieces = section_pieces(channel.site, &map, 1);
    clauses_enter(&channel, &pieces, COUNTER_STRUCTURED);
    channel_close(&channel);
    section_free(pieces);
}

static struct accc_map *list_maps(const struct channel *channel, const struct needs *needs)
{
    struct accc_map *maps = memory_allocate(needs->global_count, sizeof *maps);
    for (size_t i = 0; i < needs->global_count; i++) {
        const struct accc_global *global = &needs->globals[i];
        const struct mapping *found = present_find(channel->device->present, global->host, global->bytes);
        /* The targets of a constant struct may change, so a deep copy is made for each launch. */
        if ((global->flags & ACCC_GLOBAL_RESIDENT) && !found && !global->deep)
            make_resident(channel, global);
        maps[i] = is_only_address(global) ? (struct accc_map){0} : implicit_map(global);
        /* The routine that writes it may be one that no function pointer ever leads to, and the host may change it
         * meanwhile. */
        if (needs->target_count > 0 && (maps[i].flags & ACCC_MAP_OUT) && !global->layout && !global->deep)
            maps[i].flags ^= ACCC_MAP_OUT | ACCC_MAP_OUT_IF_CHANGED;
        /* The global is present only because a loose section happens to cover it, and will go when that section does.
         * So copy it out too, and the host keeps its value until the next launch. */
        if ((global->flags & ACCC_GLOBAL_RESIDENT) && found && mapping_may_overhang(found))
            maps[i].flags = ACCC_MAP_IMPLICIT | ACCC_MAP_IN | ACCC_MAP_OUT;
    }
    return maps;
}

/* Whether the construct has a section for a global pointer. If the compiler inferred that section, it also covers what
 * the routines reach through the pointer. */
static bool has_bounds(const struct directive *construct, const void *pointer)
{
    for (unsigned i = 0; i < construct->count; i++)
        if (construct->maps[i].pointer == pointer && construct->maps[i].rank > 0)
            return true;
    return false;
}

/* Attaches a global pointer. If its target is absent the pointer is left alone, since it may hold a device address or
 * may have been set on the device. */
static void attach_pointer_of(struct gathering *gathering, const struct directive *construct,
                              const struct accc_global *global)
{
    struct channel *channel = gathering->channel;
    void **pointer = global->host;
    struct mapping *target = gather_target(gathering, global->name, *pointer);
    if (target && target->origin == MAPPING_INFERRED && !has_bounds(construct, pointer))
        present_fail_unbounded(channel->site, "", global->name, target);
    if (target) {
        target->users |= queue_bit(channel->queue);
        mapping_note_unnamed_use(target);
    }
    struct pointer_writer writer = {.channel = channel};
    if (target || device_manages(channel->device, *pointer))
        attach_for_launch(&writer, pointer, target, *pointer);
    pointer_writer_close(&writer);
}

static struct device_global locate(const struct channel *channel, const struct accc_global *global)
{
    if (is_only_address(global))
        return (struct device_global){global->symbol, global->host,
                                      .address = global->flags & ACCC_GLOBAL_FUNCTION ? global->host : NULL};
    const struct mapping *mapping = present_find(channel->device->present, global->host, global->bytes);
    if (!mapping)
        error_fatal(channel->site, ERROR_NOT_PRESENT,
                    "a routine uses '%s' at %p, which is not present on the device and whose size is unknown\n"
                    "  note: add '#pragma acc declare create(%s)' where it is defined",
                    global->name, global->host, global->name);
    return (struct device_global){global->symbol, global->host, global->bytes ? global->bytes : mapping->host.bytes,
                                  mapping_translate(mapping, global->host)};
}

struct launch_globals globals_map(struct gathering *gathering, const struct directive *construct,
                                  const struct accc_kernel *kernel)
{
    struct channel *channel = gathering->channel;
    struct launch_globals globals = {0};
    const struct needs *needs = kernel->needs ? needs_of(channel->device, kernel) : NULL;
    if (needs)
        gathering->pointer_use |= needs->pointer_use;
    if (!needs || needs->global_count == 0)
        return globals;

    globals.needs = needs;
    globals.maps = list_maps(channel, needs);
    globals.pieces = section_pieces(channel->site, globals.maps, (unsigned)needs->global_count);
    clauses_enter(channel, &globals.pieces, COUNTER_STRUCTURED);
    for (const struct accc_global *global = needs->globals; global < needs->globals + needs->global_count; global++) {
        if (!is_only_address(global))
            gather_range(gathering, global->name, (struct range){global->host, global->bytes});
        if ((global->flags & ACCC_GLOBAL_POINTER) && *(void **)global->host)
            attach_pointer_of(gathering, construct, global);
    }
    return globals;
}

void globals_locate(const struct channel *channel, struct launch_globals *globals)
{
    if (!globals->needs)
        return;
    globals->items = memory_allocate(globals->needs->global_count, sizeof *globals->items);
    for (; globals->count < globals->needs->global_count; globals->count++)
        globals->items[globals->count] = locate(channel, &globals->needs->globals[globals->count]);
}

void globals_unmap(struct channel *channel, struct launch_globals *globals)
{
    clauses_exit_structured(channel, &globals->pieces);
    section_free(globals->pieces);
    free(globals->maps);
    free(globals->items);
}

void globals_withdraw(struct device *device, const struct accc_module *module)
{
    struct channel channel = {.device = device};
    for (unsigned i = 0; i < module->global_count; i++) {
        const struct accc_global *global = &module->globals[i];
        struct mapping *mapping = present_find(device->present, global->host, global->bytes);
        if (mapping && (global->flags & ACCC_GLOBAL_RESIDENT) && mapping->counts[COUNTER_STRUCTURED] == 1 &&
            mapping->counts[COUNTER_DYNAMIC] == 0)
            clauses_discard(&channel, mapping);
    }
    channel_close(&channel);
}

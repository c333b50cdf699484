/* The functions that generated code calls to begin and end constructs, run data directives and launch kernels. */
#include "runtime/libacc/api/regions.h"

#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/launch/fusion/batch.h"
#include "runtime/libacc/launch/launch.h"
#include "runtime/libacc/launch/versions.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/queue/chain.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* What struct accc_region's `state` holds. */
struct __attribute__((may_alias)) construct {
    struct directive directive;     /* its device is null if the construct runs on the calling thread */
    struct pieces pieces;           /* not set if the construct has no data items */
    struct profile_scope *profiled; /* or null */
    unsigned shutdown_count;
    bool is_compute;
    /* While a construct may take the split extension's shortcut, its data clauses are put off. */
    bool may_take_shortcut, took_shortcut;
};
static_assert(sizeof(struct construct) <= sizeof((struct accc_region){0}.state), "a construct fits its region");

static struct construct *construct_of(struct accc_region *region)
{
    return (struct construct *)region->state;
}

/* A directive that runs inside a kernel, in a routine for example, moves no data and runs on the kernel's own
 * thread. */
static bool is_inside_kernel(void)
{
    return cpu_activity.gang != NULL;
}

static struct directive make_directive(const struct accc_site *site, int async, const struct accc_map *maps,
                                       unsigned count)
{
    struct device *device = current_device(site);
    struct queue *queue = async == ACCC_ASYNC_SYNC ? NULL : queue_get(device, site, async);
    return (struct directive){device, queue, site, maps, count, .may_end_early = true};
}

unsigned accc_current_target(const struct accc_site *site)
{
    return is_inside_kernel() ? ACCC_TARGET_HOST : current_device(site)->target;
}

/* ---- Constructs ---- */

static bool runs_in_place(const struct directive *directive)
{
    return directive->device && !directive->queue && device_is_transparent(directive->device) && !check_is_on();
}

void accc_region_begin(struct accc_region *region, const struct accc_site *site, unsigned flags, int async,
                       const struct accc_map *maps, unsigned count)
{
    struct construct *construct = construct_of(region);
    if ((flags & ACCC_REGION_LOCAL) || is_inside_kernel()) {
        /* Wait for the construct's queue, whose earlier work may write host memory that the construct reads. */
        if (async != ACCC_ASYNC_SYNC && (flags & ACCC_REGION_COMPUTE) && !is_inside_kernel())
            queue_wait(queue_find(current_device(site), site, async), true);
        /* Finish the work of earlier synchronous directives, since host code may print or read a clock. */
        if (flags & ACCC_REGION_COMPUTE)
            chain_finish();
        region->target = ACCC_TARGET_HOST;
        region->is_split = region->is_direct = false;
        *construct = (struct construct){0};
        if (profile_is_on() && (flags & ACCC_REGION_COMPUTE))
            construct->profiled = hooks.profile->begin_construct(&construct->directive, site);
        return;
    }
    construct->directive = make_directive(site, async, maps, count);
    const struct device *device = construct->directive.device;
    region->target = device->target;
    region->is_split = device->driver->splits;
    region->is_direct =
        device->target == ACCC_TARGET_MULTICORE && runs_in_place(&construct->directive) && !profile_is_on();
    construct->shutdown_count = device->shutdown_count;
    construct->is_compute = flags & ACCC_REGION_COMPUTE;
    construct->profiled =
        profile_is_on() && construct->is_compute ? hooks.profile->begin_construct(&construct->directive, site) : NULL;
    construct->may_take_shortcut = region->is_split && construct->is_compute && !construct->directive.queue &&
                                   !check_is_on() && hooks.split->shortcut_is_open(device->context, maps, count);
    construct->took_shortcut = false;
    if (count > 0 && !construct->may_take_shortcut)
        directive_begin_construct(&construct->directive, construct->is_compute, &construct->pieces);
    if (!construct->is_compute)
        chain_settle();
}

static void leave_shortcut(struct construct *construct)
{
    construct->may_take_shortcut = false;
    if (construct->directive.count == 0)
        return;
    directive_begin_construct(&construct->directive, true, &construct->pieces);
    if (construct->took_shortcut)
        hooks.split->shortcut_note_late_data(construct->directive.device->context);
}

void region_map_now(struct accc_region *region)
{
    if (construct_of(region)->may_take_shortcut)
        leave_shortcut(construct_of(region));
}

bool region_infers(struct accc_region *region, unsigned index)
{
    const struct construct *construct = construct_of(region);
    if (construct->may_take_shortcut || construct->directive.count == 0)
        return false;
    for (size_t i = 0; i < construct->pieces.count; i++) {
        const struct piece *piece = &construct->pieces.items[i];
        if (piece->map == &construct->directive.maps[index] && piece->mapping &&
            piece->mapping->origin == MAPPING_INFERRED)
            return true;
    }
    return false;
}

int accc_open_chain(int is_open)
{
    return chain_set_open(is_open);
}

void accc_restore_chain(const int *was_open)
{
    chain_set_open(*was_open);
}

static void end_construct(struct construct *construct)
{
    struct device *device = construct->directive.device;
    if (!device)
        return;
    bool has_data = construct->directive.count > 0 && !construct->may_take_shortcut;
    if (construct->shutdown_count != device->shutdown_count || device->is_lost) {
        if (has_data)
            section_free(construct->pieces);
        return;
    }
    /* The copies of an async data construct must follow the synchronous work in its body. */
    if (construct->directive.queue)
        chain_finish();
    if (has_data)
        directive_end_construct(&construct->directive, construct->is_compute, &construct->pieces);
    chain_settle();
}

void accc_region_end(struct accc_region *region)
{
    struct construct *construct = construct_of(region);
    end_construct(construct);
    profile_end(construct->profiled);
}

void accc_region_wait(struct accc_region *region)
{
    const struct construct *construct = construct_of(region);
    if (construct->directive.device && construct->shutdown_count == construct->directive.device->shutdown_count)
        queue_wait(construct->directive.queue, true);
}

/* The general case of accc_launch. It is a separate function so that the fast case need not save its registers. */
__attribute__((noinline)) static void launch_anywhere(struct accc_region *region, struct accc_kernel *kernel,
                                                      void *arguments, const struct accc_shape *shape)
{
    struct construct *construct = construct_of(region);
    const struct directive *directive = &construct->directive;
    if (construct->may_take_shortcut)
        leave_shortcut(construct);
    bool is_in_place = runs_in_place(directive);
    struct accc_shape room[2];
    if (region->target == ACCC_TARGET_OPENCL)
        shape = versions_choose(directive->device->description, kernel, arguments, shape, room);
    struct profile_scope *profiled = profile_is_on() ? hooks.profile->begin_launch(directive, kernel, shape) : NULL;
    if (is_in_place && region->target == ACCC_TARGET_MULTICORE)
        cpu_run_on_pool(directive->device->description->pool, kernel, arguments, shape, NULL);
    else if (is_in_place || !directive->device)
        cpu_run_on_caller(kernel, arguments, shape);
    else
        launch_submit(directive, kernel, arguments, shape, NULL);
    profile_end(profiled);
}

void accc_launch(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                 const struct accc_shape *shape)
{
    const struct device *device = construct_of(region)->directive.device;
    if (region->is_direct && shape->values && batch_take(device->description->pool, kernel, arguments, shape))
        return;
    batch_finish();
    if (region->is_direct)
        cpu_run_on_pool(device->description->pool, kernel, arguments, shape, NULL);
    else
        launch_anywhere(region, kernel, arguments, shape);
}

void accc_end_fusion(struct accc_chain *chain)
{
    (void)chain;
    batch_finish();
}

int accc_launch_slice(struct accc_region *region, struct accc_kernel *kernel, void *arguments,
                      const struct accc_shape *shape, struct accc_slice *slice)
{
    struct construct *construct = construct_of(region);
    if (construct->may_take_shortcut) {
        if (hooks.split->shortcut_run(construct->directive.device->context, kernel, arguments, shape)) {
            construct->took_shortcut = true;
            return 0;
        }
        leave_shortcut(construct);
    }
    struct accc_shape room[2];
    if (slice->target == ACCC_TARGET_OPENCL)
        shape = versions_choose(construct->directive.device->description, kernel, arguments, shape, room);
    /* Slices are planned before their pointers are translated. */
    shape = hooks.split->take_answer(kernel, arguments, shape->next ? shape->next : shape, slice);
    if (!shape)
        return 1;
    /* Copy the shape, because the launch frees the plan that holds it. */
    struct accc_shape whole = *shape;
    struct profile_scope *profiled =
        profile_is_on() ? hooks.profile->begin_launch(&construct->directive, kernel, &whole) : NULL;
    launch_submit(&construct->directive, kernel, arguments, &whole, slice->state);
    profile_end(profiled);
    return 0;
}

void accc_reach(struct accc_slice *slice, unsigned parameter, unsigned flags, long begin, long end)
{
    hooks.split->reach(slice, parameter, flags, begin, end);
}

const struct directive *region_directive(struct accc_region *region)
{
    return &construct_of(region)->directive;
}

/* ---- Data directives ---- */

static void run_directive(void (*run)(const struct directive *), const struct accc_site *site, int async,
                          const struct accc_map *maps, unsigned count)
{
    if (is_inside_kernel())
        return;
    struct directive directive = make_directive(site, async, maps, count);
    run(&directive);
    chain_settle();
}

void accc_enter_data(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count)
{
    run_directive(directive_enter_data, site, async, maps, count);
}

void accc_exit_data(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count)
{
    run_directive(directive_exit_data, site, async, maps, count);
}

void accc_update(const struct accc_site *site, int async, const struct accc_map *maps, unsigned count)
{
    run_directive(directive_update, site, async, maps, count);
}

void *accc_use_device(const struct accc_site *site, const char *name, const void *base, const void *inside,
                      int if_present)
{
    if (!base || is_inside_kernel())
        return (void *)base;
    struct device *device = current_device(site);
    if (device_is_transparent(device))
        return (void *)base;

    pthread_mutex_lock(&device->data_lock);
    struct mapping *mapping = inside != base ? present_find(device->present, inside, 1) : NULL;
    if (!mapping)
        mapping = present_find_target(device->present, inside);
    void *address = mapping ? mapping_translate(mapping, base) : (void *)base;
    if (mapping) {
        mapping->users = QUEUE_MASK_ALL;
        mapping->is_exposed = true;
    } else if (!if_present && !device_is_shared(device, inside) && !heap_find(device, inside).start &&
               !tally_has(&device->present->empty_sections, base) && !device_reaches_host(device)) {
        present_fail_absent(site, name, (struct range){(char *)inside, 1});
    }
    pthread_mutex_unlock(&device->data_lock);
    return address;
}

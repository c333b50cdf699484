/* The plan gives ranges relative to a kernel's pointers, and this turns them into ranges of replicas. A range may be
 * wider than its array, and is then clipped. */
#include "runtime/extensions/split/work/uses.h"

#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

static const struct accc_pointer *pointer_at(const struct device_launch *launch, unsigned parameter)
{
    return parameter_pointer(&launch->kernel->parameters[parameter], launch->arguments);
}

struct launch_uses uses_create(struct split_device *device, const struct device_launch *launch)
{
    const struct accc_kernel *kernel = launch->kernel;
    size_t room = launch->split->reach_count + launch->global_count;
    struct launch_uses uses = {.launch = launch};
    uses.items = memory_allocate(1, room * sizeof *uses.items + kernel->parameter_count * sizeof *uses.replicas);
    uses.replicas = (struct replica **)(uses.items + room);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        unsigned kind = kernel->parameters[i].kind;
        const struct accc_pointer *pointer = kind == ACCC_PARAMETER_VALUE ? NULL : pointer_at(launch, i);
        if (!pointer || !pointer->inside)
            continue;
        uses.replicas[i] = replica_find(device, pointer->inside);
        uses.has_foreign_pointer |= !uses.replicas[i] && kind == ACCC_PARAMETER_DEVICE;
    }
    return uses;
}

void uses_destroy(struct launch_uses *uses)
{
    free(uses->items);
}

static size_t offset_within(const struct replica *replica, const void *base, long distance)
{
    long offset, from_start = (long)((uintptr_t)base - (uintptr_t)replica->data.start);
    if (__builtin_add_overflow(from_start, distance, &offset))
        offset = distance;
    return offset < 0 ? 0 : (size_t)offset < replica->data.bytes ? (size_t)offset : replica->data.bytes;
}

static void add(struct launch_uses *uses, struct use use)
{
    if (use.begin >= use.end)
        return;
    for (struct use *known = uses->items; known < uses->items + uses->count; known++) {
        if (known->side == use.side && known->flags == use.flags && uses_overlap(known, &use)) {
            known->begin = known->begin < use.begin ? known->begin : use.begin;
            known->end = known->end > use.end ? known->end : use.end;
            return;
        }
    }
    uses->items[uses->count++] = use;
}

/* Globals are used only on the device's side. If a kernel can run on the pool, its globals are constants, which the
 * pool reads from the host's memory. */
static void add_globals(struct launch_uses *uses, struct split_device *device)
{
    const struct device_launch *launch = uses->launch;
    unsigned flags = launch->split->freedom < ACCC_RUNS_WHOLE ? USE_WRITES : 0;
    for (size_t i = 0; i < launch->global_count; i++) {
        struct replica *replica = replica_find(device, launch->globals[i].address);
        if (replica)
            add(uses, (struct use){replica, 0, replica->data.bytes, ON_DEVICE, flags});
    }
}

void uses_add_part(struct launch_uses *uses, struct split_device *device, enum part part, unsigned side)
{
    const struct split_plan *plan = uses->launch->split;
    for (const struct reach *reach = plan->reaches; reach < plan->reaches + plan->reach_count; reach++) {
        struct replica *replica = uses->replicas[reach->parameter];
        if (reach->part != part || !replica)
            continue;
        struct use use = {replica, 0, replica->data.bytes, side, reach->flags & ACCC_REACH_WRITTEN ? USE_WRITES : 0};
        if ((reach->flags & ACCC_REACH_REDUCED) && part != POOL_WHOLE)
            use.flags |= USE_REDUCES;
        if (!(reach->flags & ACCC_REACH_ALL)) {
            const void *base = pointer_at(uses->launch, reach->parameter)->base;
            use.begin = offset_within(replica, base, reach->begin);
            use.end = offset_within(replica, base, reach->end);
        }
        add(uses, use);
    }
    if (side == ON_DEVICE)
        add_globals(uses, device);
}

double uses_bytes(const struct launch_uses *uses)
{
    double bytes = 0;
    for (const struct use *use = uses->items; use < uses->items + uses->count; use++) {
        const struct use *wider = uses->items;
        while (wider < use && !(wider->replica == use->replica && wider->begin <= use->begin && wider->end >= use->end))
            wider++;
        if (wider == use)
            bytes += (double)(use->end - use->begin);
    }
    return bytes;
}

/* Both sides may reduce the same variable. But that variable is passed whole from one side to the other, so it must not
 * overlap anything else that is written. */
bool uses_are_apart(const struct launch_uses *uses)
{
    for (const struct use *use = uses->items; use < uses->items + uses->count; use++)
        for (const struct use *other = uses->items; other < use; other++)
            if ((use->flags & other->flags & USE_WRITES) && !(use->flags & other->flags & USE_REDUCES) &&
                use->side != other->side && uses_overlap(use, other))
                return false;
    return true;
}

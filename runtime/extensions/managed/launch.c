/* Before a kernel runs, this claims for the device the spans that its arguments point into, and translates those
 * pointers to the mirror. A kernel that may reach any span, for example by loading pointers from memory, claims the
 * whole heap. */
#include "runtime/extensions/managed/launch.h"

#include "runtime/extensions/managed/blocks.h"
#include "runtime/extensions/managed/coherence.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/data/present.h"
#include "runtime/libacc/devices/state.h"

char accc_managed_heap, accc_managed_mirror, accc_managed_mirror_end, accc_managed_floor;

bool managed_is_landmark(const void *host)
{
    return host == &accc_managed_heap || host == &accc_managed_mirror || host == &accc_managed_mirror_end ||
           host == &accc_managed_floor;
}

static struct accc_pointer *managed_pointer(const struct device_launch *launch, unsigned index)
{
    const struct accc_parameter *parameter = &launch->kernel->parameters[index];
    if (parameter->kind == ACCC_PARAMETER_VALUE)
        return NULL;
    struct accc_pointer *pointer = parameter_pointer(parameter, launch->arguments);
    return range_contains(arena_surroundings(), pointer->inside, 1) ? pointer : NULL;
}

static bool has_managed_pointer(const struct device_launch *launch)
{
    if (arena_range().bytes == 0)
        return false;
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++)
        if (managed_pointer(launch, i))
            return true;
    return false;
}

static bool loads_pointers(const struct device_launch *launch)
{
    for (size_t i = 0; i < launch->global_count; i++)
        if (launch->globals[i].host == &accc_managed_heap)
            return true;
    return false;
}

/* The spans that hold any of these bytes, which may reach outside the heap. */
static void claim_spans(uintptr_t begin, uintptr_t end)
{
    struct range heap = arena_range();
    begin = begin > (uintptr_t)heap.start ? begin : (uintptr_t)heap.start;
    end = end < range_end(heap) ? end : range_end(heap);
    if (begin >= end) {
        coherence_claim(heap);
        return;
    }
    const struct span *first = arena_span((const void *)begin), *last = arena_span((const void *)(end - 1));
    begin = first ? (uintptr_t)first->range.start : begin;
    end = last ? range_end(last->range) : end;
    coherence_claim((struct range){(char *)begin, end - begin});
}

/* Whether some argument could refer to any block. A pointer may be offset from its block, as in `a = block - first`,
 * and so point into a different one. The block is certain only if the pointer is its start, or the section is known. */
static bool has_unknown_reach(const struct device_launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const struct accc_pointer *pointer = managed_pointer(launch, i);
        if (pointer && pointer->bytes == 0 && !blocks_is_start(pointer->inside))
            return true;
    }
    return false;
}

static void claim_arguments(const struct device_launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const struct accc_pointer *pointer = managed_pointer(launch, i);
        if (pointer)
            claim_spans((uintptr_t)pointer->inside, (uintptr_t)pointer->inside + (pointer->bytes ? pointer->bytes : 1));
    }
}

static void translate(struct device_launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        struct accc_pointer *pointer = managed_pointer(launch, i);
        if (pointer) {
            pointer->base = coherence_translate(pointer->base);
            pointer->inside = coherence_mirror().start;
        }
    }
    struct device_global *globals = (struct device_global *)launch->globals;
    for (size_t i = 0; i < launch->global_count; i++) {
        if (globals[i].host == &accc_managed_heap)
            globals[i].address = arena_range().start;
        else if (globals[i].host == &accc_managed_mirror)
            globals[i].address = coherence_mirror().start;
        else if (globals[i].host == &accc_managed_mirror_end)
            globals[i].address = (void *)range_end(coherence_mirror());
        else if (globals[i].host == &accc_managed_floor)
            globals[i].address = arena_surroundings().start;
    }
}

void managed_refuse_stranded(const struct channel *channel, const struct device_launch *launch)
{
    const struct mapping *mapping = (const struct mapping *)range_set_any(&channel->device->present->stranded);
    if (mapping && loads_pointers(launch))
        error_fatal(channel->site, ERROR_NOT_PRESENT,
                    "this construct loads pointers from memory, but the one in managed memory that leads to '%s' "
                    "cannot be attached, because that data is not on the heap\n"
                    "%s: note: mapped here; allocate it with malloc, or compile without -gpu=managed",
                    mapping->name, error_site_text(&mapping->site).text);
}

static void begin_operation(struct channel *channel)
{
    if (!channel->queue)
        channel_take_stream(channel);
    coherence_begin(channel->device, channel->site);
}

/* A driver must never fault on managed memory, so the copy uses the mirror instead of the host's pages. That also keeps
 * it in order with the queue's other work. */
void managed_copy(struct channel *channel, const struct operation *operation)
{
    struct operation copy = *operation;
    bool is_to_managed = arena_contains(copy.to), is_from_managed = arena_contains(copy.from);
    begin_operation(channel);
    if (is_to_managed)
        coherence_claim((struct range){copy.to, copy.bytes});
    if (is_from_managed)
        coherence_claim((struct range){(char *)copy.from, copy.bytes});
    if (is_to_managed)
        copy.to = coherence_translate(copy.to);
    if (is_from_managed)
        copy.from = coherence_translate(copy.from);
    if ((copy.kind == OPERATION_COPY_IN && is_from_managed) || (copy.kind == OPERATION_COPY_OUT && is_to_managed))
        copy.kind = OPERATION_COPY_WITHIN;
    channel_submit(channel, copy);
    coherence_end();
}

void managed_launch(struct channel *channel, struct device_launch *launch)
{
    bool needs_all = device_mirrors(channel->device, arena_range().start) && loads_pointers(launch);
    if (!needs_all && !(channel->device->target == ACCC_TARGET_OPENCL && has_managed_pointer(launch))) {
        channel_launch(channel, launch);
        return;
    }
    needs_all = needs_all || has_unknown_reach(launch);
    begin_operation(channel);
    if (needs_all)
        coherence_claim(arena_range());
    else
        claim_arguments(launch);
    translate(launch);
    channel_launch(channel, launch);
    coherence_end();
}

/* A kernel claims the spans that its arguments point into. One that loads pointers from memory may reach any span, and
 * claims the whole heap. */
#include "runtime/libacc/launch/managed.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/managed/coherence.h"

char accc_managed_heap, accc_managed_mirror, accc_managed_mirror_end;

bool managed_is_landmark(const void *host)
{
    return host == &accc_managed_heap || host == &accc_managed_mirror || host == &accc_managed_mirror_end;
}

static struct accc_pointer *managed_pointer(const struct device_launch *launch, unsigned index)
{
    const struct accc_parameter *parameter = &launch->kernel->parameters[index];
    if (parameter->kind == ACCC_PARAMETER_VALUE)
        return NULL;
    struct accc_pointer *pointer = parameter_pointer(parameter, launch->arguments);
    return arena_contains(pointer->inside) ? pointer : NULL;
}

static bool has_managed_pointer(const struct device_launch *launch)
{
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

/* A pointer that is in no span is counted from one that cannot be told. */
static void claim_arguments(const struct device_launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->parameter_count; i++) {
        const struct accc_pointer *pointer = managed_pointer(launch, i);
        const struct span *span = pointer ? arena_span(pointer->inside) : NULL;
        if (pointer)
            coherence_claim(span ? span->range : arena_range());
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
    }
}

void managed_refuse_stranded(const struct channel *channel, const struct device_launch *launch)
{
    const struct mapping *mapping = (const struct mapping *)range_set_any(&channel->device->present.stranded);
    if (mapping && loads_pointers(launch))
        error_fatal(channel->site, ERROR_NOT_PRESENT,
                    "this construct loads pointers from memory, but the one in managed memory that leads to '%s' "
                    "cannot be attached, because that data is not on the heap\n"
                    "%s: note: mapped here; allocate it with malloc, or compile without -gpu=managed",
                    mapping->name, error_site_text(&mapping->site).text);
}

void managed_launch(struct channel *channel, struct device_launch *launch)
{
    bool needs_all = coherence_manages(channel->device, arena_range().start) && loads_pointers(launch);
    if (!needs_all && !(channel->device->target == ACCC_TARGET_OPENCL && has_managed_pointer(launch))) {
        channel_launch(channel, launch);
        return;
    }
    channel_begin_managed(channel);
    if (needs_all)
        coherence_claim(arena_range());
    else
        claim_arguments(launch);
    translate(launch);
    channel_launch(channel, launch);
    coherence_end();
}

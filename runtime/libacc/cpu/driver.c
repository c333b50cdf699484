/* The host's own cores and memory as a device. */
#include "runtime/libacc/cpu/driver.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/cpu/context.h"
#include "runtime/libacc/cpu/kernel.h"
#include "runtime/libacc/cpu/spares.h"
#include "runtime/libacc/pool/parallel.h"
#include "runtime/libacc/pool/placement.h"
#include "runtime/libacc/pool/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAGE = 4096, LEAST_PARALLEL_BYTES = 4 << 20 };

static struct cpu_context wholes[CPU_DEVICE_COUNT];
static struct device_description descriptions[CPU_DEVICE_COUNT] = {
    [CPU_HOST] = {.name = "host"},
    [CPU_SHARED] = {.name = "multicore"},
    [CPU_SEPARATE] = {.name = "multicore with separate memory"},
};

static bool is(const void *context_or_stream, enum cpu_device device)
{
    return cpu_context_of(context_or_stream)->kind == device;
}

/* Null stands for the process's, which is made only when there is work for it. */
static struct pool *part_pool(const void *context_or_stream)
{
    return cpu_context_of(context_or_stream)->part_pool;
}

static size_t discover(const struct device_description **devices, const char **reason)
{
    for (int i = 0; i < CPU_DEVICE_COUNT; i++) {
        descriptions[i].vendor = "accc";
        descriptions[i].driver = ACCC_VERSION;
        descriptions[i].memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
        descriptions[i].handle = &wholes[i];
        wholes[i] = (struct cpu_context){.description = descriptions[i], .kind = i};
    }
    *devices = descriptions;
    *reason = NULL;
    return CPU_DEVICE_COUNT;
}

static struct device_context *start(const struct device_description *device)
{
    /* The pool is made only when a region is worth it, but a bad setting is reported whatever the regions are. */
    if (!is(device->handle, CPU_HOST))
        placement_requested_threads();
    return device->handle;
}

static void stop(struct device_context *context)
{
    spares_free_all();
    if (!is(context, CPU_HOST))
        pool_stop_threads(cpu_pool_of(&cpu_context_of(context)->description));
}

/* ---- Memory ---- */

struct fresh_memory {
    char *start;
    size_t bytes, parts;
    bool is_poisoned;
};

/* Reads as a NaN in float and double, as a large negative int, and as a pointer that faults. */
static void poison(char *start, size_t bytes)
{
    static const uint64_t pattern = 0xFFFA5A5AFFFA5A5A;
    size_t whole = bytes - bytes % sizeof pattern;
    for (size_t i = 0; i < whole; i += sizeof pattern)
        memcpy(start + i, &pattern, sizeof pattern);
    memcpy(start + whole, &pattern, bytes - whole);
}

/* A page lands on the node of the thread that touches it first, and kernels divide arrays among threads in this way. */
static void touch_part(void *context, size_t index)
{
    const struct fresh_memory *memory = context;
    size_t part_bytes = memory_round_up(memory->bytes / memory->parts + 1, PAGE);
    size_t begin = index * part_bytes, end = begin + part_bytes < memory->bytes ? begin + part_bytes : memory->bytes;
    if (begin >= end)
        return;
    if (memory->is_poisoned)
        poison(memory->start + begin, end - begin);
    else
        for (size_t i = begin; i < end; i += PAGE)
            memory->start[i] = 0;
}

/* Separate memory is for finding mistakes, and so is always fresh. */
static bool has_spares(const struct device_context *context, size_t bytes)
{
    return !is(context, CPU_SEPARATE) && spares_serve(bytes);
}

static void *allocate(struct device_context *context, size_t bytes)
{
    const struct device_description *device = &cpu_context_of(context)->description;
    struct fresh_memory memory = {.bytes = bytes, .parts = 1, .is_poisoned = is(context, CPU_SEPARATE)};
    if (bytes > device->memory_bytes)
        return NULL;
    bool is_fresh = true;
    memory.start = has_spares(context, bytes) ? spares_allocate(bytes, &is_fresh) : memory_try_bulk(bytes);
    if (!memory.start || !is_fresh)
        return memory.start;
    if (bytes >= LEAST_PARALLEL_BYTES && !is(context, CPU_HOST))
        memory.parts = pool_width(cpu_pool_of(device));
    if (memory.is_poisoned || memory.parts > 1)
        parallel_for_on(part_pool(context), memory.parts, touch_part, &memory);
    return memory.start;
}

static void release(struct device_context *context, void *address, size_t bytes)
{
    if (has_spares(context, bytes))
        spares_release(address, bytes);
    else
        free(address);
}

/* ---- Streams ---- */

static struct device_stream *open_stream(struct device_context *context)
{
    return (struct device_stream *)context;
}

static struct device_stream *open_stream_on(struct device_context *context, const struct device_description *part)
{
    (void)context;
    return part->handle;
}

void cpu_confine_to_stream(const struct device_stream *stream)
{
    if (part_pool(stream))
        placement_confine(pool_placement(part_pool(stream)));
}

/* Both `finish` and `close_stream`. */
static void leave_stream(struct device_stream *stream)
{
    (void)stream;
}

static void zero(struct device_stream *stream, const struct accc_site *site, void *to, size_t bytes)
{
    (void)site;
    if (is(stream, CPU_HOST))
        memset(to, 0, bytes);
    else
        parallel_copy_on(part_pool(stream), to, NULL, bytes);
}

static void copy(struct device_stream *stream, const struct accc_site *site, void *to, const void *from, size_t bytes)
{
    (void)site;
    uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
    if (is(stream, CPU_HOST) || distance < bytes || -distance < bytes)
        memmove(to, from, bytes);
    else
        parallel_copy_on(part_pool(stream), to, from, bytes);
}

static void launch(struct device_stream *stream, const struct device_launch *launch)
{
    if (is(stream, CPU_HOST))
        cpu_run_on_caller(launch->kernel, launch->arguments, &launch->shape);
    else
        cpu_run_on_device((struct device_context *)stream, launch->kernel, launch->arguments, &launch->shape,
                          is(stream, CPU_SEPARATE) ? launch : NULL);
}

const struct device_driver cpu_driver = {
    .discover = discover,
    .start = start,
    .stop = stop,
    .allocate = allocate,
    .release = release,
    .open_stream = open_stream,
    .close_stream = leave_stream,
    .finish = leave_stream,
    .zero = zero,
    .copy_in = copy,
    .copy_out = copy,
    .copy_within = copy,
    .launch = launch,
    .offer = cpu_offer,
    .divide = cpu_divide,
    .release_part = cpu_release_part,
    .open_stream_on = open_stream_on,
};

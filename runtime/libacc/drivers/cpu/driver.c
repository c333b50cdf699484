/* Implements the driver's operations for the host's own cores and memory. Each finishes before it returns. */
#include "runtime/libacc/drivers/cpu/driver.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/cpu/spares.h"
#include "runtime/libacc/pool/kernels/gangs.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/pool/parallel.h"
#include "runtime/libacc/pool/placement.h"
#include "runtime/libacc/pool/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAGE = 4096, LEAST_PARALLEL_BYTES = 4 << 20 };

static struct device_description descriptions[] = {
    {.name = "host", .type = acc_device_host, .target = ACCC_TARGET_HOST, .shares_memory = true},
    {.name = "multicore", .type = acc_device_multicore, .target = ACCC_TARGET_MULTICORE, .shares_memory = true},
    {.name = "multicore with separate memory", .type = acc_device_multicore, .target = ACCC_TARGET_MULTICORE},
};

static const struct device_description *device_of(const void *context_or_stream)
{
    return context_or_stream;
}

static bool is_host(const void *context_or_stream)
{
    return device_of(context_or_stream)->type == acc_device_host;
}

static bool is_separate(const void *context_or_stream)
{
    return !device_of(context_or_stream)->shares_memory;
}

static size_t discover(const struct device_description **devices, const char **reason)
{
    size_t count = sizeof descriptions / sizeof *descriptions;
    for (size_t i = 0; i < count; i++) {
        descriptions[i].vendor = "accc";
        descriptions[i].driver = ACCC_VERSION;
        descriptions[i].memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    }
    *devices = descriptions;
    *reason = NULL;
    return count;
}

static struct device_context *start(const struct device_description *device)
{
    /* The pool is created only when a region is large enough to need it. Check ACC_NUM_CORES now, so that a bad value
     * is always reported. */
    if (!is_host(device))
        placement_requested_threads();
    return (struct device_context *)device;
}

static void stop(struct device_context *context)
{
    spares_free_all();
    if (!is_host(context))
        pool_stop_threads(pool_or_process(device_of(context)->pool));
}

/* ---- Memory ---- */

struct fresh_memory {
    char *start;
    size_t bytes, parts;
    bool is_poisoned;
};

/* Fills new memory with a pattern that makes use of uninitialised data obvious. It reads as a NaN in float and double,
 * as a negative int, and as a pointer that faults. */
static void poison(char *start, size_t bytes)
{
    static const uint64_t pattern = 0xFFFA5A5AFFFA5A5A;
    size_t whole = bytes - bytes % sizeof pattern;
    for (size_t i = 0; i < whole; i += sizeof pattern)
        memcpy(start + i, &pattern, sizeof pattern);
    memcpy(start + whole, &pattern, bytes - whole);
}

/* Touches one thread's part of new memory. Linux puts a page on the NUMA node of the thread that touches it first, and
 * kernels divide arrays among threads in the same way as this does. */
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

/* Separate memory exists to find mistakes, so it never reuses blocks. */
static bool has_spares(const struct device_context *context, size_t bytes)
{
    return !is_separate(context) && spares_serve(bytes);
}

static void *allocate(struct device_context *context, size_t bytes)
{
    const struct device_description *device = device_of(context);
    struct fresh_memory memory = {.bytes = bytes, .parts = 1, .is_poisoned = is_separate(context)};
    if (bytes > device->memory_bytes)
        return NULL;
    bool is_fresh = true;
    memory.start = has_spares(context, bytes) ? spares_allocate(bytes, &is_fresh) : memory_try_bulk(bytes);
    if (!memory.start || !is_fresh)
        return memory.start;
    if (bytes >= LEAST_PARALLEL_BYTES && !is_host(context))
        memory.parts = pool_width(pool_or_process(device->pool));
    if (memory.is_poisoned || memory.parts > 1)
        parallel_for_on(device_of(context)->pool, memory.parts, touch_part, &memory);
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
    return (struct device_stream *)part;
}

/* Serves as both `finish` and `close_stream`, which have nothing to do. */
static void leave_stream(struct device_stream *stream)
{
    (void)stream;
}

static void zero(struct device_stream *stream, const struct accc_site *site, void *to, size_t bytes)
{
    (void)site;
    if (is_host(stream))
        memset(to, 0, bytes);
    else
        parallel_copy_on(device_of(stream)->pool, to, NULL, bytes);
}

static void copy(struct device_stream *stream, const struct accc_site *site, void *to, const void *from, size_t bytes)
{
    (void)site;
    uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
    if (is_host(stream) || distance < bytes || -distance < bytes)
        memmove(to, from, bytes);
    else
        parallel_copy_on(device_of(stream)->pool, to, from, bytes);
}

static void launch(struct device_stream *stream, const struct device_launch *launch)
{
    if (is_host(stream))
        cpu_run_on_caller(launch->kernel, launch->arguments, &launch->shape);
    else
        cpu_run_on_pool(device_of(stream)->pool, launch->kernel, launch->arguments, &launch->shape,
                        is_separate(stream) ? launch : NULL);
}

static struct launch_size size(const struct device_description *device, const struct accc_kernel *kernel,
                               const struct accc_shape *shape)
{
    bool is_alone = is_host(device) || gangs_need_one_thread(shape);
    struct gangs gangs = gangs_choose(kernel, shape, is_alone ? 1 : pool_width(pool_or_process(device->pool)));
    return (struct launch_size){{gangs.size[0], gangs.size[1], gangs.size[2]}, 1, 1};
}

const struct device_driver cpu_driver = {
    .name = "Multicore",
    .targets = ACCC_TARGET_HOST | ACCC_TARGET_MULTICORE,
    .is_immediate = true,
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
    .size = size,
    .offer = cpu_offer,
    .divide = cpu_divide,
    .release_part = cpu_release_part,
    .open_stream_on = open_stream_on,
};

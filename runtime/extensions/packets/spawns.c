/* Requests are pushed on a lock-free stack. A batch then numbers the calls of all its requests consecutively, and runs
 * them as one parallel loop. */
#include "runtime/extensions/packets/spawns.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/kernels/kernel.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct spawn {
    struct spawn *earlier;
    accc_device_function *function;
    long count, first; /* `first` is the number of its first call within the batch */
    alignas(max_align_t) unsigned char payload[];
};

/* A kernel with one iteration for each call. */
struct spawn_batch {
    struct cpu_batch work;
    struct spawn **spawns;
    size_t count;
};

void spawns_add(struct cpu_requests *requests, accc_device_function *function, long count, const void *payload,
                size_t bytes)
{
    const struct accc_site *site = requests->site;
    if (!function || (bytes > 0 && !payload))
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "accc_spawn was given a null %s",
                    function ? "payload" : "function");
    if (count < 0)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "accc_spawn was given a negative count, %ld", count);
    if (bytes > ACCC_MAX_PAYLOAD)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "accc_spawn was given a payload of %zu bytes, and takes at most %d",
                    bytes, ACCC_MAX_PAYLOAD);
    if (count == 0)
        return;
    struct spawn *spawn = memory_allocate(1, sizeof *spawn + bytes);
    *spawn = (struct spawn){.earlier = atomic_load(&requests->spawned), .function = function, .count = count};
    if (bytes > 0)
        memcpy(spawn->payload, payload, bytes);
    while (!atomic_compare_exchange_weak(&requests->spawned, &spawn->earlier, spawn))
        continue;
}

static long block_start(long total, unsigned long gang, unsigned long gangs)
{
    return (long)((unsigned __int128)total * gang / gangs);
}

static size_t find_spawn(const struct spawn_batch *batch, long call)
{
    size_t low = 0, high = batch->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(batch->spawns[middle]->first <= call ? &low : &high) = middle;
    }
    return low;
}

static void run_calls(const void *arguments, const struct accc_gang *gang)
{
    const struct spawn_batch *batch = arguments;
    long call = block_start(batch->work.shape.trips[0], gang->index, gang->count);
    long end = block_start(batch->work.shape.trips[0], gang->index + 1, gang->count);
    /* Each call runs as gang 0 of 1, so a gang routine that it calls runs all of its iterations. */
    cpu_activity.gang = &cpu_only_gang;
    for (size_t i = find_spawn(batch, call); call < end; i++) {
        const struct spawn *spawn = batch->spawns[i];
        for (; call < end && call - spawn->first < spawn->count; call++)
            spawn->function(spawn->payload, call - spawn->first);
    }
    cpu_activity.gang = gang;
}

struct cpu_batch *spawns_take(struct cpu_requests *requests)
{
    const struct accc_site *site = requests->site;
    struct spawn *last = atomic_exchange(&requests->spawned, NULL);
    if (!last)
        return NULL;
    struct spawn_batch *batch = memory_allocate(1, sizeof *batch);
    batch->work = (struct cpu_batch){
        .kernel = {.site = site, .cpu_flags = ACCC_KERNEL_ANY_GANGS | ACCC_KERNEL_UNEVEN, .run = run_calls},
        .shape = {.work = -1},
    };
    for (const struct spawn *spawn = last; spawn; spawn = spawn->earlier)
        batch->count++;
    batch->spawns = memory_allocate(batch->count, sizeof *batch->spawns);
    for (size_t i = batch->count; last; last = last->earlier)
        batch->spawns[--i] = last;
    long *total = &batch->work.shape.trips[0];
    for (size_t i = 0; i < batch->count; i++) {
        batch->spawns[i]->first = *total;
        if (__builtin_add_overflow(*total, batch->spawns[i]->count, total))
            error_fatal(site, ERROR_INVALID_ARGUMENT, "accc_spawn was asked for more calls than a long can count");
    }
    return &batch->work;
}

void spawns_free(struct cpu_batch *taken)
{
    struct spawn_batch *batch = (struct spawn_batch *)taken;
    for (size_t i = 0; i < batch->count; i++)
        free(batch->spawns[i]);
    free(batch->spawns);
    free(batch);
}

/* A lock-free stack of requests, whose calls a batch numbers end to end. */
#include "runtime/libacc/cpu/spawns.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/cpu/kernel.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct spawn {
    struct spawn *earlier;
    accc_device_function *function;
    long count, first; /* `first` is in its batch */
    alignas(max_align_t) unsigned char payload[];
};

void spawns_add(spawn_list *list, const struct accc_site *site, accc_device_function *function, long count,
                const void *payload, size_t bytes)
{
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
    *spawn = (struct spawn){.earlier = atomic_load(list), .function = function, .count = count};
    if (bytes > 0)
        memcpy(spawn->payload, payload, bytes);
    while (!atomic_compare_exchange_weak(list, &spawn->earlier, spawn))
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
    long call = block_start(batch->shape.trips[0], gang->index, gang->count);
    long end = block_start(batch->shape.trips[0], gang->index + 1, gang->count);
    /* Each call is on its own, so a gang routine that it uses runs whole. */
    cpu_activity.gang = &cpu_only_gang;
    for (size_t i = find_spawn(batch, call); call < end; i++) {
        const struct spawn *spawn = batch->spawns[i];
        for (; call < end && call - spawn->first < spawn->count; call++)
            spawn->function(spawn->payload, call - spawn->first);
    }
    cpu_activity.gang = gang;
}

bool spawns_take(spawn_list *list, const struct accc_site *site, struct spawn_batch *batch)
{
    struct spawn *last = atomic_exchange(list, NULL);
    if (!last)
        return false;
    *batch = (struct spawn_batch){
        .kernel = {.site = site, .cpu_flags = ACCC_KERNEL_ANY_GANGS | ACCC_KERNEL_UNEVEN, .run = run_calls},
        .shape = {.work = -1},
    };
    for (const struct spawn *spawn = last; spawn; spawn = spawn->earlier)
        batch->count++;
    batch->spawns = memory_allocate(batch->count, sizeof *batch->spawns);
    for (size_t i = batch->count; last; last = last->earlier)
        batch->spawns[--i] = last;
    long *total = &batch->shape.trips[0];
    for (size_t i = 0; i < batch->count; i++) {
        batch->spawns[i]->first = *total;
        if (__builtin_add_overflow(*total, batch->spawns[i]->count, total))
            error_fatal(site, ERROR_INVALID_ARGUMENT, "accc_spawn was asked for more calls than a long can count");
    }
    return true;
}

void spawns_free(struct spawn_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        free(batch->spawns[i]);
    free(batch->spawns);
}

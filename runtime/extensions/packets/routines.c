/* The routines of accc.h for two-way queues. */
#include "accc.h"
#include "runtime/extensions/packets/host_calls.h"
#include "runtime/extensions/packets/spawns.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/queue/queue.h"

void accc_start_packets(void)
{
    static const struct packets_hooks own = {
        .has_host_functions = host_calls_are_used,
        .run = host_call_run,
        .post = host_calls_post,
        .await_posts = host_calls_await,
        .take_spawned = spawns_take,
        .free_spawned = spawns_free,
    };
    /* Kernels call this from all their threads, and should not take the table's cache line from each other. */
    if (!hooks.packets)
        hooks.packets = &own;
}

static void require_function(const struct accc_site *site, accc_host_function *function)
{
    if (!function)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the function is a null pointer");
}

void accc_queue_host_function(accc_host_function *function, const void *payload, size_t bytes, int async)
{
    ROUTINE_SITE(site);
    accc_start_packets();
    require_function(&site, function);
    if (cpu_activity.gang)
        error_fatal(&site, ERROR_OTHER, "device code cannot use an async queue; call accc_post instead");
    struct queue *queue = queue_get(current_device(&site), &site, async);
    struct operation operation = host_call_pack(&site, function, payload, bytes);
    if (queue)
        queue_submit(queue, &operation);
    else
        host_call_run(&operation);
}

int accc_register_host_function(accc_host_function *function)
{
    ROUTINE_SITE(site);
    accc_start_packets();
    require_function(&site, function);
    return host_calls_register(&site, function);
}

/* ---- For device code. A routine that calls these may also be called by the host ---- */

void accc_post(int function, const void *payload, size_t bytes)
{
    ROUTINE_SITE(site);
    accc_start_packets();
    struct cpu_requests *requests = cpu_activity.requests;
    host_calls_post(requests ? requests->site : &site, function, payload, bytes);
    if (!requests)
        host_calls_await();
    else if (!atomic_load(&requests->has_posted))
        atomic_store(&requests->has_posted, true);
}

void accc_spawn(accc_device_function *function, long count, const void *payload, size_t bytes)
{
    ROUTINE_SITE(site);
    accc_start_packets();
    struct cpu_requests own = {.site = &site}, *requests = cpu_activity.requests ? cpu_activity.requests : &own;
    spawns_add(requests, function, count, payload, bytes);
    struct cpu_batch *batch = spawns_take(&own);
    if (batch) {
        cpu_run_on_caller(&batch->kernel, batch, &batch->shape);
        spawns_free(batch);
    }
}

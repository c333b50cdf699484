/* The routines of accc.h for two-way queues. */
#include "accc.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/cpu/kernel.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/queue/host_calls.h"
#include "runtime/libacc/queue/queue.h"

static void require_function(const struct accc_site *site, accc_host_function *function)
{
    if (!function)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the function is a null pointer");
}

void accc_queue_host_function(accc_host_function *function, const void *payload, size_t bytes, int async)
{
    ROUTINE_SITE(site);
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
    require_function(&site, function);
    return host_calls_register(&site, function);
}

/* ---- For device code. A routine that calls these may also be called by the host ---- */

void accc_post(int function, const void *payload, size_t bytes)
{
    ROUTINE_SITE(site);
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
    struct cpu_requests own = {.site = &site}, *requests = cpu_activity.requests ? cpu_activity.requests : &own;
    spawns_add(&requests->spawned, requests->site, function, count, payload, bytes);
    struct spawn_batch batch;
    if (spawns_take(&own.spawned, &site, &batch)) {
        cpu_run_on_caller(&batch.kernel, &batch, &batch.shape);
        spawns_free(&batch);
    }
}

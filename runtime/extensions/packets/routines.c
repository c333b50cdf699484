/* The routines of accc.h for two-way queues. */
#include "accc.h"
#include "runtime/extensions/packets/host_calls.h"
#include "runtime/extensions/packets/spawns.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/queue/queue.h"

static void require_function(const struct accc_site *site, accc_host_function *function)
{
    if (!function)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the function is a null pointer");
}

static void queue_host_function(const struct accc_site *site, accc_host_function *function, const void *payload,
                                size_t bytes, int async)
{
    require_function(site, function);
    if (cpu_activity.gang)
        error_fatal(site, ERROR_OTHER, "device code cannot use an async queue; call accc_post instead");
    struct queue *queue = queue_get(current_device(site), site, async);
    struct operation operation = host_call_pack(site, function, payload, bytes);
    if (queue)
        queue_submit(queue, &operation);
    else
        host_call_run(&operation);
}

static int register_host_function(const struct accc_site *site, accc_host_function *function)
{
    require_function(site, function);
    return host_calls_register(site, function);
}

/* ---- For device code. A routine that calls these may also be called by the host ---- */

static void post(const struct accc_site *site, int function, const void *payload, size_t bytes)
{
    struct cpu_requests *requests = cpu_activity.requests;
    host_calls_post(requests ? requests->site : site, function, payload, bytes);
    if (!requests)
        host_calls_await();
    else if (!atomic_load(&requests->has_posted))
        atomic_store(&requests->has_posted, true);
}

static void spawn(const struct accc_site *site, accc_device_function *function, long count, const void *payload,
                  size_t bytes)
{
    struct cpu_requests own = {.site = site}, *requests = cpu_activity.requests ? cpu_activity.requests : &own;
    spawns_add(requests, function, count, payload, bytes);
    struct cpu_batch *batch = spawns_take(&own);
    if (batch) {
        cpu_run_on_caller(&batch->kernel, batch, &batch->shape);
        spawns_free(batch);
    }
}

void accc_start_packets(void)
{
    static const struct packets_hooks own = {
        .queue_host_function = queue_host_function,
        .register_host_function = register_host_function,
        .post = post,
        .spawn = spawn,

        .has_host_functions = host_calls_are_used,
        .run = host_call_run,
        .post_call = host_calls_post,
        .await_posts = host_calls_await,
        .take_spawned = spawns_take,
        .free_spawned = spawns_free,
    };
    hooks.packets = &own;
}

/* The routines that test and wait for async queues, and the wait directive. */
#include "openacc.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/queue/channel.h"

#include <stdlib.h>

/* A device of the current type. */
static struct device *numbered_device(const struct accc_site *site, int number)
{
    return current_require_device(site, current_require_list(site, acc_device_current), number);
}

/* ---- Testing ---- */

int acc_async_test(int queue)
{
    ROUTINE_SITE(site);
    return queue_is_done(queue_find(current_device(&site), &site, queue));
}

int acc_async_test_device(int queue, int device)
{
    ROUTINE_SITE(site);
    return queue_is_done(queue_find(numbered_device(&site, device), &site, queue));
}

int acc_async_test_all(void)
{
    ROUTINE_SITE(site);
    return queue_all_done(current_device(&site));
}

int acc_async_test_all_device(int device)
{
    ROUTINE_SITE(site);
    return queue_all_done(numbered_device(&site, device));
}

/* ---- Waiting ---- */

/* Makes the queue `async`, or the host, wait for `queues` on `device`. A null `device` means the current one, and null
 * `queues` means all its queues. `async` always names a queue of the current device. */
static void wait_for(const struct accc_site *site, int async, struct device *device, const int *queues, unsigned count)
{
    if (cpu_activity.gang)
        return;
    if (!device)
        device = current_device(site);
    queue_mask awaited = queues ? 0 : QUEUE_MASK_ALL;
    for (unsigned i = 0; queues && i < count; i++)
        awaited |= queue_bit(queue_find(device, site, queues[i]));
    struct channel waiter = {.queue = async == acc_async_sync ? NULL : queue_get(current_device(site), site, async),
                             .site = site};
    channel_await(&waiter, device, awaited, false);
}

void accc_wait(const struct accc_site *site, int async, int device, const int *queues, unsigned count)
{
    wait_for(site, async, device < 0 ? NULL : numbered_device(site, device), queues, count);
}

void acc_wait(int queue)
{
    ROUTINE_SITE(site);
    wait_for(&site, acc_async_sync, NULL, &queue, 1);
}

void acc_wait_device(int queue, int device)
{
    ROUTINE_SITE(site);
    wait_for(&site, acc_async_sync, numbered_device(&site, device), &queue, 1);
}

void acc_wait_all(void)
{
    ROUTINE_SITE(site);
    wait_for(&site, acc_async_sync, NULL, NULL, 0);
}

void acc_wait_all_device(int device)
{
    ROUTINE_SITE(site);
    wait_for(&site, acc_async_sync, numbered_device(&site, device), NULL, 0);
}

void acc_wait_async(int queue, int async)
{
    ROUTINE_SITE(site);
    wait_for(&site, async, NULL, &queue, 1);
}

void acc_wait_device_async(int queue, int async, int device)
{
    ROUTINE_SITE(site);
    wait_for(&site, async, numbered_device(&site, device), &queue, 1);
}

void acc_wait_all_async(int async)
{
    ROUTINE_SITE(site);
    wait_for(&site, async, NULL, NULL, 0);
}

void acc_wait_all_device_async(int async, int device)
{
    ROUTINE_SITE(site);
    wait_for(&site, async, numbered_device(&site, device), NULL, 0);
}

void acc_async_wait(int queue)
{
    acc_wait(queue);
}

void acc_async_wait_all(void)
{
    acc_wait_all();
}

static int wait_any(const struct accc_site *site, struct device *device, int count, const int *values)
{
    if (count < 0)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "the count of queues is negative, %d", count);
    if (count > 0 && !values)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the array of queues is a null pointer");
    struct queue **queues = memory_allocate(count, sizeof *queues);
    int *indices = memory_allocate(count, sizeof *indices);
    size_t candidates = 0;
    for (int i = 0; i < count; i++)
        if (values[i] != acc_async_sync) {
            queues[candidates] = queue_find(device, site, values[i]);
            indices[candidates++] = i;
        }
    /* It is not known which queue will finish first, so a tool sees one wait with no queue. */
    struct profile_scope *scope =
        candidates > 0 && profile_is_on() ? hooks.profile->begin_wait(site, device, NULL, false) : NULL;
    int index = candidates > 0 ? indices[queue_wait_any(queues, candidates)] : -1;
    profile_end(scope);
    free(queues);
    free(indices);
    return index;
}

int acc_wait_any(int count, int *queues)
{
    ROUTINE_SITE(site);
    return wait_any(&site, current_device(&site), count, queues);
}

int acc_wait_any_device(int count, int *queues, int device)
{
    ROUTINE_SITE(site);
    return wait_any(&site, numbered_device(&site, device), count, queues);
}

/* ---- The default queue ---- */

int acc_get_default_async(void)
{
    return async_default();
}

void acc_set_default_async(int async)
{
    ROUTINE_SITE(site);
    async_set_default(&site, async);
}

void accc_set_default_async(const struct accc_site *site, int async)
{
    async_set_default(site, async);
}

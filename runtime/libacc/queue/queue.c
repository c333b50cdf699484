/* A device's async queues and their threads.
 *
 * A queue's thread issues packets to its stream as they arrive. It waits for the stream only when it has run out of
 * packets or a packet requires it, so a GPU gets kernels back to back. The packets between two such waits are a
 * "batch".
 *
 * One queue waits for another through a barrier packet. A barrier refers only to work that was queued before it, so
 * barriers cannot form a cycle and deadlock. */
#include "runtime/libacc/queue/queue.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/thread.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/placement.h"
#include "runtime/libacc/pool/pool.h"
#include "runtime/libacc/queue/ring.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_BATCH = RING_PACKETS / 4 };
/* Once queued releases hold more than this fraction (an eighth) of a device's memory, the next allocation waits for the
 * queues. */
enum { DOOMED_FRACTION = 8 };

struct queue {
    struct ring ring;
    struct device *device;
    queue_mask bit;
    atomic_bool is_running;
    pthread_t thread;
    struct device_stream *stream;
    const struct device *part; /* the sub-device that it is bound to, or null */

    /* These matter only if the program also uses the stream: see queue_expose_stream. */
    atomic_bool is_exposed;
    _Atomic uint64_t issued;
    atomic_bool is_borrowed; /* the program may destroy the stream once it has waited for it */
    struct event issuing;
};

static _Thread_local bool is_queue_thread;
static struct event any_progress;
static atomic_size_t unfinished_copies_out, exposed_count;
static atomic_int raised_by_kernels; /* floating-point exception flags, for the next thread that waits */

/* ---- A queue's thread ---- */

static void finish_batch(struct queue *queue, uint64_t begin, uint64_t end)
{
    queue->device->driver->finish(queue->stream);
    for (uint64_t position = begin; position < end; position++) {
        const struct operation *operation = ring_peek(&queue->ring, position);
        operation_retire(queue->device, operation);
        if (operation->kind == OPERATION_COPY_OUT)
            atomic_fetch_sub(&unfinished_copies_out, 1);
    }
    ring_advance(&queue->ring, end);
    event_notify(&any_progress);
}

static bool ends_batch(const struct queue *queue, enum operation_kind kind, uint64_t begin, uint64_t end)
{
    if (device_is_immediate(queue->device) || kind == OPERATION_FLUSH || kind == OPERATION_STOP ||
        end - begin >= LONGEST_BATCH)
        return true;
    /* Do not end an exposed queue's batch just because the ring is empty. The host waits for each of its packets to be
     * issued, and would then have to wait for the previous batch to finish too. A thread that waits for such a queue
     * sends a flush, which ends the batch. */
    if (atomic_load(&queue->is_exposed))
        return false;
    const struct operation *next = ring_peek(&queue->ring, end);
    return !next || next->kind == OPERATION_BARRIER || next->kind == OPERATION_HOST;
}

static void issue(const struct queue *queue, const struct operation *operation)
{
    bool runs_here = operation->kind == OPERATION_LAUNCH && device_is_immediate(queue->device);
    if (runs_here)
        floating_adopt(&operation->floating);
    operation_issue(queue->device, queue->stream, operation);
    if (runs_here)
        floating_report(&raised_by_kernels, 0);
}

static void *serve(void *context)
{
    struct queue *queue = context;
    is_queue_thread = true;
    struct pool *own_pool = (queue->part ? queue->part : queue->device)->description->pool;
    if (own_pool)
        placement_confine(pool_placement(own_pool));
    uint64_t begin = atomic_load(&queue->ring.read_index);
    for (uint64_t position = begin;;) {
        const struct operation *operation = ring_await(&queue->ring, position++);
        enum operation_kind kind = operation->kind;
        if (atomic_load(&queue->is_exposed) &&
            (kind == OPERATION_HOST || (kind == OPERATION_FLUSH && operation->covers_users)))
            queue->device->driver->flush(queue->stream);
        if (kind == OPERATION_BARRIER) {
            ring_wait(&operation->barrier.queue->ring, operation->barrier.position);
        } else if (kind == OPERATION_HOST) {
            if (begin < position - 1 || atomic_load(&queue->is_exposed))
                finish_batch(queue, begin, position - 1);
            begin = position - 1;
            hooks.packets->run(operation);
        }
        issue(queue, operation);
        if (!device_is_immediate(queue->device)) {
            atomic_store(&queue->issued, position);
            event_notify(&queue->issuing);
        }
        if (operation->timed || ends_batch(queue, kind, begin, position)) {
            finish_batch(queue, begin, position);
            begin = position;
        }
        if (kind == OPERATION_STOP)
            return NULL;
    }
}

bool queue_owns_this_thread(void)
{
    return is_queue_thread;
}

/* ---- Finding queues ---- */

static unsigned queue_count(const struct device *device)
{
    const struct queue_set *set = device->queues;
    /* Acquires the entries of `values` and `queues` below the count. */
    return set ? atomic_load_explicit(&set->count, memory_order_acquire) : 0;
}

static struct queue *look_up(const struct device *device, int value)
{
    unsigned count = queue_count(device);
    for (unsigned i = 0; i < count; i++)
        if (device->queues->values[i] == value)
            return device->queues->queues[i];
    return count == QUEUE_LIMIT ? device->queues->queues[value % QUEUE_LIMIT] : NULL;
}

struct queue *queue_find(struct device *device, const struct accc_site *site, int async)
{
    int value = async_resolve(site, async);
    return value == acc_async_sync ? NULL : look_up(device, value);
}

static struct queue *add_queue(struct device *device, int value)
{
    struct queue_set *set = device->queues;
    unsigned index = queue_count(device);
    struct queue *queue = memory_allocate_aligned(sizeof *queue, alignof(struct queue));
    queue->device = device;
    queue->bit = (queue_mask)1 << index;
    set->values[index] = value;
    set->queues[index] = queue;
    /* Releases the entry. */
    atomic_store_explicit(&set->count, index + 1, memory_order_release);
    return queue;
}

static void mark_exposed(struct queue *queue)
{
    if (!atomic_exchange(&queue->is_exposed, true))
        atomic_fetch_add(&exposed_count, 1);
}

static void start_thread(struct queue *queue, const struct accc_site *site)
{
    const struct device *device = queue->device;
    queue->stream = queue->part ? device->driver->open_stream_on(device->context, queue->part->description)
                                : device->driver->open_stream(device->context);
    /* A program that calls CUDA itself may rely on cudaDeviceSynchronize to wait for this queue, so expose it from the
     * start. */
    if (device->description->is_shared) {
        device->driver->expose(queue->stream, site);
        mark_exposed(queue);
    }
    int error = thread_start(&queue->thread, "acc-queue", serve, queue);
    if (error)
        error_fatal(site, ERROR_SYSTEM, "cannot start a thread for an async queue: %s", strerror(error));
    atomic_store(&queue->is_running, true);
}

struct queue *queue_get(struct device *device, const struct accc_site *site, int async)
{
    int value = async_resolve(site, async);
    if (value == acc_async_sync || device->type == acc_device_host)
        return NULL;
    struct queue *queue = look_up(device, value);
    if (queue && atomic_load(&queue->is_running))
        return queue;

    pthread_mutex_lock(&device->queues->lock);
    if (!(queue = look_up(device, value)))
        queue = add_queue(device, value);
    if (!atomic_load(&queue->is_running))
        start_thread(queue, site);
    pthread_mutex_unlock(&device->queues->lock);
    return queue;
}

queue_mask queue_bit(const struct queue *queue)
{
    return queue ? queue->bit : 0;
}

struct queue *queue_at(const struct device *device, unsigned index)
{
    return index < queue_count(device) ? device->queues->queues[index] : NULL;
}

int queue_value(const struct queue *queue)
{
    return queue ? queue->device->queues->values[__builtin_ctz(queue->bit)] : acc_async_sync;
}

struct device_stream *queue_stream(const struct queue *queue)
{
    return atomic_load(&queue->is_running) ? queue->stream : NULL;
}

/* ---- Submitting ---- */

static bool is_issued(void *context)
{
    const struct queue_mark *mark = context;
    return atomic_load(&mark->queue->issued) >= mark->position;
}

void queue_submit(struct queue *queue, const struct operation *operation)
{
    if (operation->kind == OPERATION_COPY_OUT)
        atomic_fetch_add(&unfinished_copies_out, 1);
    struct queue_mark mark = {queue, ring_submit(&queue->ring, operation)};
    if (atomic_load(&queue->is_exposed) && operation->kind != OPERATION_FLUSH)
        event_sleep(&queue->issuing, is_issued, &mark, 0);
}

bool queue_host_is_settled(void)
{
    return atomic_load(&unfinished_copies_out) == 0 && atomic_load(&exposed_count) == 0 &&
           !(hooks.packets && hooks.packets->has_host_functions());
}

struct device_stream *queue_expose_stream(struct queue *queue, bool is_borrowed)
{
    if (!atomic_load(&queue->is_exposed) && !device_is_immediate(queue->device)) {
        queue_wait(queue, false);
        mark_exposed(queue);
        /* Flush on behalf of threads that began to wait before the queue was exposed, and so sent no flush of their
         * own. */
        ring_wait(&queue->ring, ring_submit(&queue->ring, &(struct operation){.kind = OPERATION_FLUSH}));
    }
    if (is_borrowed)
        atomic_store(&queue->is_borrowed, true);
    return queue->stream;
}

/* ---- Waiting ---- */

/* Returns a mark at the end of a queue. Where needed it adds a flush, so that the queue's thread reports reaching the
 * mark without waiting for work that is queued later. The program's own commands on an exposed stream have no packets,
 * so the flush covers them too. */
static struct queue_mark prompt_mark(struct queue *queue, bool is_implicit)
{
    struct queue_mark mark = {queue, ring_end(&queue->ring)};
    bool covers_users = atomic_load(&queue->is_exposed) && !(is_implicit && atomic_load(&queue->is_borrowed));
    if (covers_users || (!device_is_immediate(queue->device) && !ring_has_reached(&queue->ring, mark.position)))
        mark.position =
            ring_submit(&queue->ring, &(struct operation){.kind = OPERATION_FLUSH, .covers_users = covers_users});
    return mark;
}

void queue_wait(struct queue *queue, bool is_implicit)
{
    if (!queue)
        return;
    /* Read the position before testing is_exposed. If the queue becomes exposed after the test, the flush from
     * queue_expose_stream then comes after this position, and ends the wait. */
    uint64_t position = ring_end(&queue->ring);
    if (atomic_load(&queue->is_exposed))
        position = prompt_mark(queue, is_implicit).position;
    if (!ring_has_reached(&queue->ring, position)) {
        if (device_is_immediate(queue->device))
            pool_make_way();
        ring_wait(&queue->ring, position);
    }
    floating_collect(&raised_by_kernels);
}

bool queue_is_done(struct queue *queue)
{
    if (!queue)
        return true;
    uint64_t end = ring_end(&queue->ring);
    if (atomic_load(&queue->is_exposed)) {
        if (atomic_load(&queue->issued) < end || !queue->device->driver->is_done(queue->stream))
            return false;
        queue_wait(queue, false);
    } else if (!ring_has_reached(&queue->ring, end)) {
        return false;
    }
    floating_collect(&raised_by_kernels);
    return true;
}

bool queue_all_done(struct device *device)
{
    for (unsigned i = 0; i < queue_count(device); i++)
        if (!queue_is_done(device->queues->queues[i]))
            return false;
    return true;
}

void queue_order_after(struct queue *waiter, struct device *device, queue_mask awaited, bool is_implicit)
{
    for (unsigned i = 0; i < queue_count(device); i++) {
        struct queue *queue = device->queues->queues[i];
        if (queue == waiter || !(awaited & queue->bit))
            continue;
        if (!waiter) {
            queue_wait(queue, is_implicit);
            continue;
        }
        struct queue_mark mark = prompt_mark(queue, is_implicit);
        if (!ring_has_reached(&queue->ring, mark.position))
            queue_submit(waiter, &(struct operation){.kind = OPERATION_BARRIER, .barrier = mark});
    }
}

void queue_wait_all(struct device *device)
{
    queue_order_after(NULL, device, QUEUE_MASK_ALL, true);
}

struct candidates {
    struct queue_mark *marks;
    size_t count, reached;
};

static bool is_any_reached(void *context)
{
    struct candidates *candidates = context;
    for (candidates->reached = 0; candidates->reached < candidates->count; candidates->reached++) {
        struct queue_mark mark = candidates->marks[candidates->reached];
        if (!mark.queue || ring_has_reached(&mark.queue->ring, mark.position))
            return true;
    }
    return false;
}

size_t queue_wait_any(struct queue *const *queues, size_t count)
{
    struct candidates candidates = {.marks = memory_allocate(count, sizeof *candidates.marks), .count = count};
    for (size_t i = 0; i < count; i++)
        if (queues[i])
            candidates.marks[i] = prompt_mark(queues[i], false);
    event_sleep(&any_progress, is_any_reached, &candidates, 0);
    free(candidates.marks);
    floating_collect(&raised_by_kernels);
    return candidates.reached;
}

void *queue_allocate(struct device *device, size_t bytes, enum heap_owner owner)
{
    if (atomic_load(&device->heap.doomed_bytes) > device->description->memory_bytes / DOOMED_FRACTION)
        queue_wait_all(device);
    void *address = heap_allocate(device, bytes, owner);
    if (address)
        return address;
    queue_wait_all(device);
    return heap_allocate(device, bytes, owner);
}

/* ---- Lifetime ---- */

struct queue_set *queue_set_create(void)
{
    struct queue_set *set = memory_allocate(1, sizeof *set);
    pthread_mutex_init(&set->lock, NULL);
    return set;
}

/* Returns false if the queue had no thread. */
static bool stop_thread(struct queue *queue)
{
    if (!atomic_exchange(&queue->is_running, false))
        return false;
    ring_submit(&queue->ring, &(struct operation){.kind = OPERATION_STOP});
    pthread_join(queue->thread, NULL);
    queue->device->driver->close_stream(queue->stream);
    atomic_store(&queue->is_borrowed, false);
    if (atomic_exchange(&queue->is_exposed, false))
        atomic_fetch_sub(&exposed_count, 1);
    return true;
}

void queue_stop_all(struct device *device)
{
    pthread_mutex_lock(&device->queues->lock);
    for (unsigned i = 0; i < queue_count(device); i++)
        stop_thread(device->queues->queues[i]);
    pthread_mutex_unlock(&device->queues->lock);
}

/* A thread that was running is restarted at once, since other threads may have queued work in the meantime. */
static void rebind(struct queue *queue, const struct accc_site *site, const struct device *part)
{
    if (queue->part == part)
        return;
    if (atomic_load(&queue->is_exposed))
        error_fatal(site, ERROR_INVALID_ASYNC,
                    "a queue cannot move to or from a part once the program has its OpenCL handle\n"
                    "  note: bind it before acc_get_opencl_queue, and call acc_shutdown before releasing the part");
    bool was_running = stop_thread(queue);
    queue->part = part;
    if (was_running)
        start_thread(queue, site);
}

void queue_bind(struct queue *queue, const struct accc_site *site, const struct device *part)
{
    pthread_mutex_lock(&queue->device->queues->lock);
    rebind(queue, site, part);
    pthread_mutex_unlock(&queue->device->queues->lock);
}

void queue_unbind_all(struct device *device, const struct device *part)
{
    if (!device->queues)
        return;
    pthread_mutex_lock(&device->queues->lock);
    for (unsigned i = 0; i < queue_count(device); i++)
        if (device->queues->queues[i]->part == part)
            rebind(device->queues->queues[i], NULL, NULL);
    pthread_mutex_unlock(&device->queues->lock);
}

/* Work that the parent's other threads queued during the fork is dropped, since those threads do not exist in the
 * child. */
void queue_forget_threads(struct device *device)
{
    atomic_store(&unfinished_copies_out, 0);
    atomic_store(&exposed_count, 0);
    for (unsigned i = 0; i < queue_count(device); i++) {
        struct queue *queue = device->queues->queues[i];
        atomic_store(&queue->is_running, false);
        atomic_store(&queue->is_exposed, false);
        ring_forget_threads(&queue->ring);
    }
}

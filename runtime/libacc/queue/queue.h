/* Async queues (section 2.16). Each queue is a ring of packets (ring.h) and a thread that feeds them to the queue's own
 * stream on the device. So queues overlap with each other and with the host on every kind of device. A queue is never
 * freed. */
#ifndef LIBACC_QUEUE_QUEUE_H
#define LIBACC_QUEUE_QUEUE_H

#include "runtime/libacc/devices/heap.h"
#include "runtime/libacc/queue/operation.h"

#include <pthread.h>
#include <stdatomic.h>

/* The most queues on one device. Further async values share these queues, which is correct but allows less overlap. */
enum { QUEUE_LIMIT = 32 };

/* Some of a device's queues, one bit each. */
typedef uint32_t queue_mask;
#define QUEUE_MASK_ALL UINT32_MAX

struct queue_set {
    pthread_mutex_t lock; /* for adding queues and starting their threads */
    atomic_uint count;
    int values[QUEUE_LIMIT];
    struct queue *queues[QUEUE_LIMIT];
};

/* ---- Async arguments ---- */

/* Turns an async argument into a queue's number or acc_async_sync. An invalid argument is an error. */
int async_resolve(const struct accc_site *site, int async);
/* The calling thread's default. */
int async_default(void);
void async_set_default(const struct accc_site *site, int async);

/* ---- Queues. Null stands for synchronous work ---- */

/* The queue for an async argument, created and started if necessary. Null for acc_async_sync, and on the host device,
 * which has no queues. */
struct queue *queue_get(struct device *device, const struct accc_site *site, int async);
/* Like queue_get, but returns null instead of creating a queue. */
struct queue *queue_find(struct device *device, const struct accc_site *site, int async);
queue_mask queue_bit(const struct queue *queue);
/* queue_at gives a device's queues by index, and null past the last. queue_value gives the async value that a queue was
 * created for. */
struct queue *queue_at(const struct device *device, unsigned index);
int queue_value(const struct queue *queue);
/* The queue's stream, by which a profiling tool tells queues apart. Null while the queue has no thread. */
struct device_stream *queue_stream(const struct queue *queue);

void queue_submit(struct queue *queue, const struct operation *operation);

/* Whether it is certain that no queued work, on any device, will write to host memory. That is never certain while a
 * queue is exposed (see below), or in a program that has host functions. */
bool queue_host_is_settled(void);

/* "Exposes" a queue: returns its stream so that the program can put its own OpenCL or CUDA commands in it. All that was
 * queued so far has been handed to the stream by then. To keep libacc's work in order with the program's commands, work
 * on an exposed queue reaches the stream before the call that queues it returns, and a wait always calls the driver's
 * `finish`.
 *
 * `is_borrowed` means that the stream is to use a queue that the program created, and to which libacc cannot hold a
 * reference. */
struct device_stream *queue_expose_stream(struct queue *queue, bool is_borrowed);

/* Waits for the queue, and makes its later work run on the sub-device `part`, or on the whole device if `part` is
 * null. */
void queue_bind(struct queue *queue, const struct accc_site *site, const struct device *part);
void queue_unbind_all(struct device *device, const struct device *part);

/* ---- Waiting. These functions concern only the work that was queued before the call ---- */

bool queue_is_done(struct queue *queue);
bool queue_all_done(struct device *device);
/* `is_implicit` marks a wait that the program did not ask for; queue_wait_all is always implicit. An implicit wait does
 * not cover the program's own commands in a borrowed stream, since the program may have destroyed that stream. */
void queue_wait(struct queue *queue, bool is_implicit);
void queue_wait_all(struct device *device);
/* Makes the later work of `waiter` wait for the `awaited` queues of `device`, which need not be the waiter's device. If
 * `waiter` is null, the calling thread waits. */
void queue_order_after(struct queue *waiter, struct device *device, queue_mask awaited, bool is_implicit);
/* Waits until one of the queues is done, and returns its index. `count` is at least 1. */
size_t queue_wait_any(struct queue *const *queues, size_t count);

/* Like heap_allocate, but waits for the queues if memory is short, since they may hold releases that have not run
 * yet. */
void *queue_allocate(struct device *device, size_t bytes, enum heap_owner owner);

/* ---- Lifetime ---- */

struct queue_set *queue_set_create(void);

/* Waits for the queues, then ends their threads and closes their streams. A queue starts again when it is next used. */
void queue_stop_all(struct device *device);
/* Called in the child after fork, which has none of the queues' threads. */
void queue_forget_threads(struct device *device);
bool queue_owns_this_thread(void);

#endif

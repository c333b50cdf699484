/* A channel carries one directive's operations, such as copies and launches, to a device. It puts them in an async
 * queue, or sends them straight to the device's synchronous stream, so that higher layers need not know which.
 * Initialise a channel as {device, queue, site}, and close it when the directive ends. */
#ifndef LIBACC_QUEUE_CHANNEL_H
#define LIBACC_QUEUE_CHANNEL_H

#include "runtime/libacc/queue/queue.h"

struct channel {
    struct device *device;
    struct queue *queue; /* null for synchronous work */
    const struct accc_site *site;
    const struct accc_map *map; /* the clause item that is being copied, for profiling tools; or null */

    bool has_stream;
    bool must_wait;  /* one of its operations must finish before the directive returns */
    bool has_upload; /* it has copied to the device, or zeroed there */
};

/* These do nothing if `bytes` is 0. Either address may be in managed memory. */
void channel_zero(struct channel *channel, void *to, size_t bytes);
void channel_copy_in(struct channel *channel, void *to, const void *from, size_t bytes);
void channel_copy_out(struct channel *channel, void *to, const void *from, size_t bytes);
void channel_copy_within(struct channel *channel, void *to, const void *from, size_t bytes);
/* Like channel_copy_in, but reads `from` at once, so the caller may then change or free it. */
void channel_write(struct channel *channel, void *to, const void *from, size_t bytes);

/* Queues or issues one operation. Unlike the functions above, it does not handle managed memory. */
void channel_submit(struct channel *channel, struct operation operation);
/* Locks the synchronous stream now instead of at the first operation. This is for a caller that is about to take a lock
 * which comes later in the lock order. */
void channel_take_stream(struct channel *channel);
/* Submits a launch, and takes ownership of it. The launch and all its parts must be one allocation. */
void channel_launch(struct channel *channel, struct device_launch *launch);

/* Allocates device memory. Running out is an error that names the variable. With `may_be_near`, the result may be host
 * memory that kernels can reach (see allocate_near in drivers/driver.h), and the caller's first use of it must be a
 * copy into it. */
void *channel_allocate(struct channel *channel, const char *name, size_t bytes, bool may_be_near);
/* Frees device memory once the channel's earlier operations have finished. */
void channel_release(struct channel *channel, void *address, size_t bytes);

/* Waits for some queues of `device`, which need not be the channel's. On an async channel it is the channel's later
 * work that waits; on a synchronous one, the calling thread. */
void channel_await(const struct channel *channel, struct device *device, queue_mask queues, bool is_implicit);

/* Synchronous operations have finished when this returns. */
void channel_close(struct channel *channel);
/* Closes the channel, and waits for its operations even if they are in a queue. */
void channel_close_and_wait(struct channel *channel);
/* Closes the channel without waiting, if the host needs nothing from its operations. They then join the thread's chain
 * (chain.h), and the caller must call chain_settle. */
void channel_close_early(struct channel *channel);

/* Waits for the work that any thread's chain has left in the device's stream. */
void channel_finish_stream(struct device *device);
/* The same for a device that is stopping. It takes no lock, since no other thread uses the stream any more. */
void channel_finish_for_good(struct device *device);

/* Waits for copies to the device that another thread has left unfinished. Call it with the data lock held, before
 * looking in the present table. */
void channel_await_uploads(const struct channel *channel);

#endif

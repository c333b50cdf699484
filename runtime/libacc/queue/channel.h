/* Where one directive's operations go: into a queue, or straight to the device's synchronous stream. Code above this
 * need not know which. A channel starts as {device, queue, site} and must be closed. */
#ifndef LIBACC_QUEUE_CHANNEL_H
#define LIBACC_QUEUE_CHANNEL_H

#include "runtime/libacc/queue/queue.h"

struct channel {
    struct device *device;
    struct queue *queue; /* null for synchronous work */
    const struct accc_site *site;
    const struct accc_map *map; /* the item that is being copied, for tools; or null */

    bool has_stream;
    bool must_wait;  /* it has an operation that cannot be left unfinished */
    bool has_upload; /* it has copied to the device, or zeroed there */
};

/* Copies of no bytes do nothing. Either side may be managed memory. */
void channel_zero(struct channel *channel, void *to, size_t bytes);
void channel_copy_in(struct channel *channel, void *to, const void *from, size_t bytes);
void channel_copy_out(struct channel *channel, void *to, const void *from, size_t bytes);
void channel_copy_within(struct channel *channel, void *to, const void *from, size_t bytes);
/* Copies in what `from` holds now; the caller may then change or free it. */
void channel_write(struct channel *channel, void *to, const void *from, size_t bytes);

/* What those do, where neither side is managed memory. */
void channel_submit(struct channel *channel, struct operation operation);
/* Takes the synchronous stream ahead of the first operation, as a lock that must come before others. */
void channel_take_stream(struct channel *channel);
/* Takes over the launch, which is one allocation. */
void channel_launch(struct channel *channel, struct device_launch *launch);

/* Device memory; running out is an error that names the variable. With `may_be_near` it may be the driver's near
 * memory, and the caller must copy into it next. */
void *channel_allocate(struct channel *channel, const char *name, size_t bytes, bool may_be_near);
/* Frees it once the channel's earlier operations have finished. */
void channel_release(struct channel *channel, void *address, size_t bytes);

/* Makes the channel's later work, or for a synchronous one the calling thread, wait for some queues of any device. */
void channel_await(const struct channel *channel, struct device *device, queue_mask queues, bool is_implicit);

/* Synchronous operations have finished when this returns. */
void channel_close(struct channel *channel);
/* The same, but for a queue's operations too. */
void channel_close_and_wait(struct channel *channel);
/* Closes it without waiting if the host needs nothing from its operations. They then join the thread's chain, which the
 * caller settles. */
void channel_close_early(struct channel *channel);

/* Waits for the work that any thread's chain has left in the device's stream. */
void channel_finish_stream(struct device *device);
/* The same for a device that is stopping, whose stream no thread uses. */
void channel_finish_for_good(struct device *device);

/* With the data lock held, before looking for data: waits for copies that another thread has left unfinished. */
void channel_await_uploads(const struct channel *channel);

#endif

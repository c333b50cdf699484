/* A stream: an in-order command queue, with the scratch and staging memory that its commands use. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_STREAM_H
#define LIBACC_DRIVERS_OPENCL_WORK_STREAM_H

#include "runtime/libacc/drivers/opencl/memory/buffers.h"
#include "runtime/libacc/drivers/opencl/memory/pinned.h"
#include "runtime/libacc/drivers/opencl/work/outbox.h"

#include <pthread.h>
#include <stdatomic.h>

enum { STREAM_DELIVERIES = 64, STREAM_STAGES = 4 };

/* A small copy to the host. The device writes it to the stream's mailbox, and the host copies it to its real
 * destination when the stream finishes. */
struct delivery {
    void *to;
    const void *from;
    size_t bytes;
};

struct opencl_stream {
    struct opencl_context *context;
    const struct backend *backend;
    void *_Atomic queue; /* the cl_command_queue or CUstream */
    void *state;         /* the backend's */
    /* The program has the queue's handle, and may wait on it without telling libacc. So an operation must be complete
     * when its command is, with no later step on the host. */
    atomic_bool is_exposed;

    /* Protects all the fields below. Only the interoperation routines contend for it, since any thread may call
     * those. */
    pthread_mutex_t lock;
    const struct accc_site *site;        /* of the operation in progress, or the last */
    const struct accc_site *kernel_site; /* of the last kernel that may be unfinished */
    bool is_busy;                        /* commands may be unfinished */
    struct buffer *scratch;
    struct outbox outbox;

    /* The mailbox is pinned memory for small copies. Each copy takes the next free bytes, and all are free again when
     * the stream finishes. */
    struct pinned mailbox;
    size_t mailbox_used;
    struct delivery deliveries[STREAM_DELIVERIES];
    size_t delivery_count;
    bool writes_host; /* an unfinished command writes straight to the user's memory */
    bool reads_host;  /* or reads straight from it */

    /* Large copies go through `staging`, which is divided into equal stages that are used in turn. Each stage has the
     * event of the last command that used it. */
    struct pinned staging;
    void *stage_events[STREAM_STAGES];
    unsigned next_stage;
};

/* `device` is the context's device or one of its sub-devices. */
struct opencl_stream *stream_open(struct opencl_context *context, const struct opencl_device *device);
void stream_close(struct opencl_stream *stream);
/* Waits for libacc's commands, and for those that the program queued before the last flush. It also prints what the
 * kernels have sent. */
void stream_finish(struct opencl_stream *stream);
/* The operations of the same names in drivers/driver.h. stream_use_queue finishes the stream's work, and then switches
 * to the program's queue. */
bool stream_reads_host(struct device_stream *handle);
bool stream_is_done(struct device_stream *handle);
void *stream_expose(struct device_stream *handle, const struct accc_site *site);
void stream_use_queue(struct device_stream *handle, const struct accc_site *site, void *queue);

/* Lock the stream for one operation, and unlock it. The functions below may be called only between these two. */
struct opencl_stream *stream_enter(struct device_stream *handle, const struct accc_site *site);
void stream_leave(struct opencl_stream *stream);

/* Called by a backend when a command fails in a way that suggests a kernel fault. If a kernel may be unfinished, this
 * reports the fault and ends the process; otherwise it returns. `status` is the backend's name for the failure. */
void stream_blame_kernel(const struct opencl_stream *stream, const char *status);
/* Waits for every command, and completes the copies to the host. */
void stream_drain(struct opencl_stream *stream);
/* Scratch memory for the next kernel. The memory's header is zero by the time the kernel runs. */
const struct buffer *stream_scratch(struct opencl_stream *stream, size_t bytes);

#endif

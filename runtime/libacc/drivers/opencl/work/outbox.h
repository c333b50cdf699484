/* An outbox is the device memory in which a stream's kernels leave packets for the host: printf output, calls of host
 * functions, and requests to stop the program. To "serve" an outbox is to read those packets and act on them. It is
 * allocated for the first kernel that may send any.
 *
 * The stream must be locked. `flags` are a kernel's flags, combined with those of its routines. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_OUTBOX_H
#define LIBACC_DRIVERS_OPENCL_WORK_OUTBOX_H

#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <stdbool.h>

struct opencl_stream;

/* Starts zeroed. */
struct outbox {
    struct buffer *buffer;
    size_t room; /* the bytes available for packets */
    bool is_sized_for_printing;
    const struct accc_site *site; /* of the last kernel that may have sent something */
    unsigned unserved;            /* launches since the host last read the outbox */
    unsigned most_unserved;       /* how many launches may pass without reading it */
};

struct queue_fields outbox_prepare(struct opencl_stream *stream, unsigned flags);
/* Call this after the launch. If the kernel can stop the program or post a call, this waits for it and serves it at
 * once, before later work can depend on something that it left undone. A kernel that only prints may be served
 * later. */
void outbox_note_launch(struct opencl_stream *stream, unsigned flags);
/* If any kernel may have sent packets, waits for it and serves them. */
void outbox_serve(struct opencl_stream *stream);
void outbox_free(struct opencl_stream *stream);

#endif

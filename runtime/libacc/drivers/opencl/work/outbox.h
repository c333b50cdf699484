/* The device memory in which a stream's kernels queue packets for the host. It is allocated for the first that may.
 * These functions are for use while the stream is locked, and `flags` are a kernel's, with those of its routines. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_OUTBOX_H
#define LIBACC_DRIVERS_OPENCL_WORK_OUTBOX_H

#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <stdbool.h>

struct opencl_stream;

/* Starts zeroed. */
struct outbox {
    struct buffer *buffer;
    size_t room; /* for packets */
    bool is_sized_for_printing;
    const struct accc_site *site; /* of the last kernel that may have sent something */
    unsigned unserved;            /* launches since the host last looked */
    unsigned most_unserved;       /* before it looks again */
};

struct queue_fields outbox_prepare(struct opencl_stream *stream, unsigned flags);
/* Follows the launch. A kernel that can stop the program or post a call is waited for and served at once, before later
 * work could use what it left undone. One that only prints may be served later. */
void outbox_note_launch(struct opencl_stream *stream, unsigned flags);
/* If any kernel may have sent packets, waits for it and serves them. */
void outbox_serve(struct opencl_stream *stream);
void outbox_free(struct opencl_stream *stream);

#endif

/* Wraps the inner driver's streams, and tracks which of their commands may be unfinished. The program is responsible
 * for ordering its own operations, but it knows nothing of the copies that co-scheduling adds. So those copies are
 * recorded in a "mark", which later operations wait for. */
#ifndef EXTENSIONS_SPLIT_STREAMS_H
#define EXTENSIONS_SPLIT_STREAMS_H

#include "runtime/libacc/drivers/driver.h"

#include <stdatomic.h>
#include <stdint.h>

enum { MOST_STREAMS = 64 };

/* The OpenCL device's own driver, which co-scheduling wraps. */
extern const struct device_driver *inner_driver;

struct split_device;

struct split_stream {
    struct split_device *device;
    struct device_stream *inner; /* null while it is closed */
    /* Times on the stream_set's logical clock: that of the stream's last command, that of its last command that reads
     * or writes host memory, and the time up to which the stream has finished. */
    _Atomic uint64_t issued, used_host, finished;
};

struct stream_set {
    _Atomic uint64_t clock;
    struct split_stream streams[MOST_STREAMS];
};

/* A set of commands that can be waited for. Initialise it with zeros. */
struct mark {
    uint64_t streams; /* a bit for each stream that has one of them */
    uint64_t time;    /* the time of the latest */
};

/* Adds to the mark the command that has just been given to the stream. */
void stream_mark(struct split_stream *stream, struct mark *mark);
/* Records that the command just given to the stream reads or writes host memory. */
void stream_note_host_use(struct split_stream *stream);

void stream_wait(struct split_stream *stream);
/* Waits for the stream's commands that use host memory. Call it before the thread itself touches host memory as part of
 * the stream's work. */
void stream_wait_for_host_uses(struct split_stream *stream);

/* Wait for a mark's commands. mark_wait_for_others skips those in `stream`, which later commands there follow
 * anyway. */
void mark_wait(struct split_stream *stream, const struct mark *mark);
void mark_wait_for_others(struct split_stream *stream, const struct mark *mark);
bool mark_has_others(const struct split_stream *stream, const struct mark *mark);

#endif

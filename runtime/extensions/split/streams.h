/* The inner driver's streams, and what has yet to finish in them. The program orders its own operations, but not the
 * copies that co-scheduling adds, so those leave marks that later operations wait for. */
#ifndef EXTENSIONS_SPLIT_STREAMS_H
#define EXTENSIONS_SPLIT_STREAMS_H

#include "runtime/libacc/drivers/driver.h"

#include <stdatomic.h>
#include <stdint.h>

enum { MOST_STREAMS = 64 };

/* The driver that co-scheduling stands in front of. */
extern const struct device_driver *inner_driver;

struct split_device;

struct split_stream {
    struct split_device *device;
    struct device_stream *inner; /* null while it is closed */
    /* By the set's clock: its last command, its last that reads or writes host memory, and what it has finished. */
    _Atomic uint64_t issued, used_host, finished;
};

struct stream_set {
    _Atomic uint64_t clock;
    struct split_stream streams[MOST_STREAMS];
};

/* Some commands. Starts zeroed. */
struct mark {
    uint64_t streams; /* a bit for each */
    uint64_t time;    /* of the last */
};

/* Adds the command that has just been given to the stream. */
void stream_mark(struct split_stream *stream, struct mark *mark);
/* Notes that this command names host memory. */
void stream_note_host_use(struct split_stream *stream);

void stream_wait(struct split_stream *stream);
/* Before the calling thread touches host memory on the stream's behalf. */
void stream_wait_for_host_uses(struct split_stream *stream);

/* The second leaves out the stream's own commands, which keep their order anyway. */
void mark_wait(struct split_stream *stream, const struct mark *mark);
void mark_wait_for_others(struct split_stream *stream, const struct mark *mark);
bool mark_has_others(const struct split_stream *stream, const struct mark *mark);

#endif

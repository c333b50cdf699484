/* Orders commands with a logical clock. A command takes its time after it is issued, and a wait reads the clock before
 * it begins. So a wait covers every command of that stream whose time is no later than its own. */
#include "runtime/extensions/split/streams.h"

#include "runtime/extensions/split/state.h"

static uint64_t bit_of(const struct split_stream *stream)
{
    return (uint64_t)1 << (stream - stream->device->streams.streams);
}

static uint64_t tick(struct split_stream *stream)
{
    uint64_t time = atomic_fetch_add(&stream->device->streams.clock, 1) + 1;
    atomic_store(&stream->issued, time);
    return time;
}

void stream_mark(struct split_stream *stream, struct mark *mark)
{
    mark->streams |= bit_of(stream);
    mark->time = tick(stream);
}

void stream_note_host_use(struct split_stream *stream)
{
    atomic_store(&stream->used_host, tick(stream));
}

/* If two threads wait at once, the earlier time may be stored last. That is safe, and only costs an extra wait
 * later. */
void stream_wait(struct split_stream *stream)
{
    uint64_t time = atomic_load(&stream->device->streams.clock);
    inner_driver->finish(stream->inner);
    atomic_store(&stream->finished, time);
}

void stream_wait_for_host_uses(struct split_stream *stream)
{
    if (atomic_load(&stream->finished) < atomic_load(&stream->used_host))
        stream_wait(stream);
}

static uint64_t unfinished(const struct split_device *device, const struct mark *mark, uint64_t candidates)
{
    uint64_t found = 0;
    for (uint64_t rest = mark->streams & candidates; rest; rest &= rest - 1) {
        const struct split_stream *stream = &device->streams.streams[__builtin_ctzll(rest)];
        uint64_t finished = atomic_load(&stream->finished);
        if (finished < mark->time && finished < atomic_load(&stream->issued))
            found |= bit_of(stream);
    }
    return found;
}

static void wait_for(struct split_device *device, uint64_t streams)
{
    for (; streams; streams &= streams - 1)
        stream_wait(&device->streams.streams[__builtin_ctzll(streams)]);
}

void mark_wait(struct split_stream *stream, const struct mark *mark)
{
    wait_for(stream->device, unfinished(stream->device, mark, UINT64_MAX));
}

void mark_wait_for_others(struct split_stream *stream, const struct mark *mark)
{
    wait_for(stream->device, unfinished(stream->device, mark, ~bit_of(stream)));
}

bool mark_has_others(const struct split_stream *stream, const struct mark *mark)
{
    return unfinished(stream->device, mark, ~bit_of(stream));
}

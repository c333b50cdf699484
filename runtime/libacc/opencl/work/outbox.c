/* A kernel that sent nothing costs one read of the header. */
#include "runtime/libacc/opencl/work/outbox.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/opencl/settings.h"
#include "runtime/libacc/opencl/work/packets.h"
#include "runtime/libacc/opencl/work/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HEADER_BYTES = 64, STOP_BYTES = 64 << 10, USUAL_BYTES = 16 << 20 };

/* The device library's acc_queue. */
struct header {
    uint64_t used, served, lost_calls, lost_messages, stop;
};

struct queue_fields outbox_prepare(struct opencl_stream *stream)
{
    if (!stream->outbox) {
        size_t room = settings_bytes("ACC_OPENCL_QUEUE", USUAL_BYTES), bytes;
        if (__builtin_add_overflow(room, HEADER_BYTES + STOP_BYTES, &bytes) ||
            !(stream->outbox = buffers_take(stream->context->buffers, bytes)))
            error_fatal(stream->site, ERROR_OUT_OF_MEMORY,
                        "the device has no room for a queue of %zu bytes to the host; ACC_OPENCL_QUEUE sets its size",
                        room);
        stream->outbox_room = room;
        opencl_transfer_zero(stream, stream->outbox->address, HEADER_BYTES);
    }
    return (struct queue_fields){stream->outbox->address, stream->outbox_room};
}

/* Its words are to be freed. */
static struct packet_reader fetch(struct opencl_stream *stream, size_t offset, size_t bytes)
{
    uint64_t *words = memory_allocate(bytes + 1, 1);
    if (bytes > 0)
        opencl_transfer_out(stream, words, stream->outbox->address + offset, bytes);
    stream_drain(stream);
    return (struct packet_reader){stream->site, words, words + bytes / sizeof *words};
}

/* A result may depend on a call, so the program cannot go on without one. */
static void report_overflow(const struct opencl_stream *stream, struct header header)
{
#define OVERFLOW                                                                                                 \
    "the queue to the host overflowed, and %" PRIu64 " host function calls and %" PRIu64 " messages were lost\n" \
    "  note: it has %zu bytes, and this construct needed %" PRIu64 "; ACC_OPENCL_QUEUE sets its size"
    if (header.lost_calls && !header.stop)
        error_fatal(stream->site, ERROR_EXECUTION, OVERFLOW, header.lost_calls, header.lost_messages,
                    stream->outbox_room, header.used);
    error_warn("%s: " OVERFLOW, error_site_text(stream->site).text, header.lost_calls, header.lost_messages,
               stream->outbox_room, header.used);
#undef OVERFLOW
}

void outbox_serve(struct opencl_stream *stream)
{
    struct header header;
    opencl_transfer_out(stream, &header, stream->outbox->address, sizeof header);
    stream_drain(stream);
    if (!header.used && !header.stop)
        return;
    bool has_overflowed = header.used > stream->outbox_room;
    size_t bytes = has_overflowed ? header.served : header.used;
    if (bytes > stream->outbox_room)
        packets_refuse_damaged(stream->site);

    struct packet_reader packets = fetch(stream, HEADER_BYTES + STOP_BYTES, bytes);
    packets_serve(packets);
    free((void *)packets.at);
    if (has_overflowed)
        report_overflow(stream, header);
    if (header.stop)
        packets_stop(fetch(stream, HEADER_BYTES, STOP_BYTES), header.stop);
    opencl_transfer_zero(stream, stream->outbox->address, HEADER_BYTES);
}

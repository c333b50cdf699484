/* The host can empty an outbox only between kernels, so an outbox for printing must hold all of a kernel's output, and
 * is large. The size costs no time: only the used part is read, and checking an empty outbox reads just its header. */
#include "runtime/libacc/drivers/opencl/work/outbox.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/work/messages.h"
#include "runtime/libacc/drivers/opencl/work/packets.h"
#include "runtime/libacc/drivers/opencl/work/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HEADER_BYTES = 64, STOP_BYTES = 64 << 10, SMALLEST_ROOM = 16 << 20, LARGEST_ROOM = 1 << 30, MOST_UNSERVED = 63 };

/* Must match acc_queue in the device library. */
struct header {
    uint64_t used, served, lost_calls, lost_messages, stop;
};

/* ---- Memory ---- */

void outbox_free(struct opencl_stream *stream)
{
    if (!stream->outbox.buffer)
        return;
    atomic_fetch_sub(&stream->context->outbox_bytes, stream->outbox.room);
    buffers_give(stream->context->buffers, stream->outbox.buffer);
    stream->outbox = (struct outbox){0};
}

static bool allocate(struct opencl_stream *stream, size_t room)
{
    size_t bytes;
    if (__builtin_add_overflow(room, HEADER_BYTES + STOP_BYTES, &bytes) ||
        !(stream->outbox.buffer = buffers_take(stream->context->buffers, bytes)))
        return false;
    stream->outbox.room = room;
    atomic_fetch_add(&stream->context->outbox_bytes, room);
    opencl_transfer_zero(stream, stream->outbox.buffer->address, HEADER_BYTES);
    return true;
}

/* All the streams' outboxes share a budget of an eighth of the device's memory. Each new one takes half of what is
 * left. */
static size_t room_for_printing(struct opencl_context *context)
{
    size_t budget = context->device->memory_bytes / 8, taken = atomic_load(&context->outbox_bytes);
    size_t room = taken < budget ? (budget - taken) / 2 : 0;
    return room < LARGEST_ROOM ? room : LARGEST_ROOM;
}

static void replace(struct opencl_stream *stream, bool prints)
{
    stream_drain(stream);
    outbox_free(stream);
    stream->outbox.is_sized_for_printing = prints;
    size_t asked = environment_bytes("ACC_OPENCL_QUEUE", 0), least = asked ? asked : SMALLEST_ROOM;
    /* A program that has filled the device gets less room rather than an error, since it may never print. */
    for (size_t room = prints && !asked ? room_for_printing(stream->context) : 0; room > least; room /= 2)
        if (allocate(stream, room))
            return;
    if (!allocate(stream, least))
        error_fatal(stream->site, ERROR_OUT_OF_MEMORY,
                    "the device has no room for a queue of %zu bytes to the host; ACC_OPENCL_QUEUE sets its size",
                    least);
}

/* A small outbox is replaced when the first kernel that prints comes. That loses nothing, since kernels that do not
 * print are served at once. */
struct queue_fields outbox_prepare(struct opencl_stream *stream, unsigned flags)
{
    struct outbox *outbox = &stream->outbox;
    bool prints = flags & ACCC_KERNEL_PRINTS;
    if (!outbox->buffer || (prints && !outbox->is_sized_for_printing))
        replace(stream, prints);
    messages_flush_host();
    return (struct queue_fields){outbox->buffer->address, outbox->room};
}

/* ---- Serving ---- */

/* Copies part of the outbox to the host. The caller frees the result's `at`. */
static struct packet_reader fetch(struct opencl_stream *stream, size_t offset, size_t bytes)
{
    uint64_t *words = memory_allocate(bytes + 1, 1);
    if (bytes > 0)
        opencl_transfer_out(stream, words, stream->outbox.buffer->address + offset, bytes);
    stream_drain(stream);
    return (struct packet_reader){stream->outbox.site, words, words + bytes / sizeof *words};
}

/* Lost packets are an error. But if the kernel has also failed, that failure matters more, and this only warns. */
static void report_overflow(const struct outbox *outbox, struct header header)
{
#define OVERFLOW                                                                                                 \
    "the queue to the host overflowed, and %" PRIu64 " host function calls and %" PRIu64 " messages were lost\n" \
    "  note: it has %zu bytes, and needed %" PRIu64 "; set ACC_OPENCL_QUEUE=%" PRIu64 "M, or send less at a time"
    uint64_t mebibytes = (header.used >> 20) + 1;
    if (!header.stop || header.stop == PACKET_EXIT)
        error_fatal(outbox->site, ERROR_EXECUTION, OVERFLOW, header.lost_calls, header.lost_messages, outbox->room,
                    header.used, mebibytes);
    error_warn("%s: " OVERFLOW, error_site_text(outbox->site).text, header.lost_calls, header.lost_messages,
               outbox->room, header.used, mebibytes);
#undef OVERFLOW
}

static void serve_packets(struct opencl_stream *stream, struct header header)
{
    const struct outbox *outbox = &stream->outbox;
    bool has_overflowed = header.used > outbox->room;
    size_t bytes = has_overflowed ? header.served : header.used;
    if (bytes > outbox->room)
        packets_refuse_damaged(outbox->site);

    struct packet_reader packets = fetch(stream, HEADER_BYTES + STOP_BYTES, bytes);
    packets_serve(packets);
    free((void *)packets.at);
    if (has_overflowed)
        report_overflow(outbox, header);
    if (header.stop)
        packets_stop(fetch(stream, HEADER_BYTES, STOP_BYTES), header.stop);
    opencl_transfer_zero(stream, outbox->buffer->address, HEADER_BYTES);
}

/* As long as kernels print, each is served as soon as it ends, and so has the whole outbox to itself. When they print
 * nothing, the host checks less and less often, so that a printf which never runs does not cause a wait after every
 * launch. */
void outbox_serve(struct opencl_stream *stream)
{
    struct outbox *outbox = &stream->outbox;
    if (!outbox->unserved)
        return;
    outbox->unserved = 0;
    struct header header;
    opencl_transfer_out(stream, &header, outbox->buffer->address, sizeof header);
    stream_drain(stream);
    if (header.used || header.stop) {
        outbox->most_unserved = 0;
        serve_packets(stream, header);
    } else if (outbox->most_unserved < MOST_UNSERVED) {
        outbox->most_unserved = 2 * outbox->most_unserved + 1;
    }
}

/* An exposed stream is served at once too, since the program may wait on its queue without telling libacc. */
void outbox_note_launch(struct opencl_stream *stream, unsigned flags)
{
    struct outbox *outbox = &stream->outbox;
    outbox->site = stream->site;
    if (++outbox->unserved > outbox->most_unserved || (flags & ACCC_KERNEL_USES_QUEUE) || stream->is_exposed)
        outbox_serve(stream);
}

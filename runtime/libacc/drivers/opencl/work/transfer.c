/* Speeds up copies by staging them in pinned memory.
 *
 * Given ordinary memory, a driver copies it through a pinned buffer of its own, on one thread, and makes the caller
 * wait. So for a device across a bus, libacc uses the stream's own pinned memory instead. Small copies go through the
 * mailbox, with no wait. Large ones go in pieces: several threads copy one piece while the bus carries another. Small
 * copies to any other device also go through the mailbox, so that the host need not wait for them.
 *
 * Staging reads or writes the user's memory at a different time than a plain command would. If that could reorder it
 * with an earlier copy, the stream is drained first. */
#include "runtime/libacc/drivers/opencl/work/transfer.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/sizes.h"
#include "runtime/libacc/drivers/opencl/memory/near.h"
#include "runtime/libacc/pool/parallel.h"

#include <string.h>

enum {
    LARGEST_SMALL_COPY = 128 << 10,
    MAILBOX_BYTES = 512 << 10,
};

static struct place locate(const struct opencl_stream *stream, uintptr_t address, size_t bytes)
{
    const struct buffer *buffer = buffers_find(stream->context->buffers, address);
    if (buffer && bytes <= buffer->bytes - (address - buffer->address))
        return (struct place){address, buffer};
    if (!stream->backend->is_programs_memory || !stream->backend->is_programs_memory(stream->context, address, bytes))
        error_fatal(stream->site, ERROR_INVALID_ARGUMENT, "the %zu bytes at %p are not allocated device memory", bytes,
                    (void *)address);
    return (struct place){address, NULL};
}

/* Whether the copy must not be staged. It is then one command, which touches the host's memory in the queue's order. */
static bool is_plain(const struct opencl_stream *stream, const void *host)
{
    const struct opencl_context *context = stream->context;
    return stream->is_exposed || (context->device->is_shared && stream->backend->claim_host_memory(context, host));
}

/* Completes the copies to the host that may change these bytes. */
static void settle(struct opencl_stream *stream, const void *memory, size_t bytes)
{
    bool may_change = stream->writes_host;
    for (size_t i = 0; i < stream->delivery_count && !may_change; i++) {
        uintptr_t to = (uintptr_t)stream->deliveries[i].to;
        may_change = to < (uintptr_t)memory + bytes && (uintptr_t)memory < to + stream->deliveries[i].bytes;
    }
    if (may_change)
        stream_drain(stream);
}

/* ---- Small copies. Like the large ones, they return false and do nothing if there is no pinned memory ---- */

static char *take_from_mailbox(struct opencl_stream *stream, size_t bytes)
{
    if (!pinned_reserve(&stream->mailbox, stream->context, MAILBOX_BYTES))
        return NULL;
    if (stream->mailbox_used + bytes > MAILBOX_BYTES || stream->delivery_count == STREAM_DELIVERIES)
        stream_drain(stream);
    char *memory = stream->mailbox.memory + stream->mailbox_used;
    stream->mailbox_used += memory_round_up(bytes, CACHE_LINE);
    return memory;
}

static bool small_in(struct opencl_stream *stream, struct place to, const void *from, size_t bytes)
{
    char *staged = take_from_mailbox(stream, bytes);
    if (!staged)
        return false;
    memcpy(staged, from, bytes);
    stream->backend->write(stream, to, staged, bytes, NULL);
    return true;
}

static bool small_out(struct opencl_stream *stream, void *to, struct place from, size_t bytes)
{
    char *staged = take_from_mailbox(stream, bytes);
    if (!staged)
        return false;
    stream->backend->read(stream, staged, from, bytes, NULL);
    stream->deliveries[stream->delivery_count++] = (struct delivery){to, staged, bytes};
    return true;
}

/* ---- Large copies ---- */

/* Waits for the stage's last command, and returns its memory. */
static char *await_stage(struct opencl_stream *stream, unsigned stage)
{
    void **event = &stream->stage_events[stage];
    if (*event) {
        stream->backend->await(stream, *event);
        *event = NULL;
    }
    return stream->staging.memory + stage * (stream->staging.bytes / STREAM_STAGES);
}

/* A larger piece lets more threads share in copying it. But the bus is idle while the first piece is copied, and
 * pinning one mebibyte takes as long as transferring forty. */
static size_t choose_piece(size_t bytes)
{
    const size_t mebibyte = 1 << 20;
    if (bytes >= 256 * mebibyte)
        return 8 * mebibyte;
    return bytes > 4 * mebibyte ? 4 * mebibyte : bytes > 2 * mebibyte ? 2 * mebibyte : mebibyte;
}

/* Makes sure that the staging memory is large enough. Returns the size of each piece, or 0 if no pinned memory is
 * available. */
static size_t prepare_stages(struct opencl_stream *stream, size_t bytes)
{
    size_t piece = choose_piece(bytes);
    if (stream->staging.bytes < piece * STREAM_STAGES)
        for (unsigned stage = 0; stage < STREAM_STAGES; stage++)
            if (stream->stage_events[stage])
                await_stage(stream, stage);
    return pinned_reserve(&stream->staging, stream->context, piece * STREAM_STAGES) ? piece : 0;
}

static bool large_in(struct opencl_stream *stream, struct place to, const char *from, size_t bytes)
{
    size_t piece = prepare_stages(stream, bytes);
    if (!piece)
        return false;
    for (size_t done = 0; done < bytes; done += piece) {
        unsigned stage = stream->next_stage++ % STREAM_STAGES;
        size_t length = smaller(piece, bytes - done);
        char *staged = await_stage(stream, stage);
        parallel_copy(staged, from + done, length);
        stream->backend->write(stream, place_advance(to, done), staged, length, &stream->stage_events[stage]);
        stream->backend->flush(stream);
    }
    return true;
}

/* Keeps a read queued for every stage, so that the bus stays busy while the host copies a piece out. The copy is
 * complete on return. */
static bool large_out(struct opencl_stream *stream, char *to, struct place from, size_t bytes)
{
    size_t piece = prepare_stages(stream, bytes);
    if (!piece)
        return false;
    size_t queued = 0;
    for (size_t done = 0; done < bytes; done += piece) {
        for (; queued < bytes && queued < done + STREAM_STAGES * piece; queued += piece) {
            unsigned stage = queued / piece % STREAM_STAGES;
            stream->backend->read(stream, await_stage(stream, stage), place_advance(from, queued),
                                  smaller(piece, bytes - queued), &stream->stage_events[stage]);
        }
        stream->backend->flush(stream);
        parallel_copy(to + done, await_stage(stream, done / piece % STREAM_STAGES), smaller(piece, bytes - done));
    }
    return true;
}

/* ---- Near memory, which the host reads and writes itself once the stream's earlier commands have finished ---- */

static bool is_near(const struct opencl_stream *stream, uintptr_t address)
{
    return near_contains(stream->context->near, address);
}

/* The first write to a slot need not wait for the stream, since no command has used the slot yet. */
static void *near_to_write(struct opencl_stream *stream, uintptr_t address)
{
    if (!near_note_write(stream->context->near, address))
        stream_drain(stream);
    return (void *)address;
}

static const void *near_to_read(struct opencl_stream *stream, uintptr_t address)
{
    stream_drain(stream);
    return (const void *)address;
}

/* ---- The operations ---- */

void opencl_transfer_in(struct opencl_stream *stream, uintptr_t to, const void *from, size_t bytes)
{
    if (is_near(stream, to)) {
        settle(stream, from, bytes);
        memmove(near_to_write(stream, to), from, bytes);
        return;
    }
    struct place place = locate(stream, to, bytes);
    if (!is_plain(stream, from) &&
        (stream->context->device->has_own_memory || (bytes <= LARGEST_SMALL_COPY && !stream->writes_host))) {
        settle(stream, from, bytes);
        if (bytes <= LARGEST_SMALL_COPY ? small_in(stream, place, from, bytes) : large_in(stream, place, from, bytes))
            return;
    }
    stream->backend->write(stream, place, from, bytes, NULL);
    stream->reads_host = true;
}

void opencl_transfer_out(struct opencl_stream *stream, void *to, uintptr_t from, size_t bytes)
{
    if (is_near(stream, from)) {
        memmove(to, near_to_read(stream, from), bytes);
        return;
    }
    struct place place = locate(stream, from, bytes);
    if (stream->context->device->has_own_memory && !is_plain(stream, to)) {
        /* A small copy need not wait for earlier ones: deliveries are made in order, after all commands have
         * finished. */
        if (bytes <= LARGEST_SMALL_COPY && small_out(stream, to, place, bytes))
            return;
        settle(stream, to, bytes);
        if (bytes > LARGEST_SMALL_COPY && large_out(stream, to, place, bytes))
            return;
    }
    stream->backend->read(stream, to, place, bytes, NULL);
    stream->writes_host = true;
}

/* Copies through a temporary buffer, since no backend can copy between overlapping ranges. */
static void copy_through_spare(struct opencl_stream *stream, struct place to, struct place from, size_t bytes)
{
    struct buffer *spare = buffers_take(stream->context->buffers, bytes);
    if (!spare)
        error_fatal(stream->site, ERROR_OUT_OF_MEMORY, "the device has no room to copy %zu overlapping bytes", bytes);
    stream->backend->copy(stream, (struct place){spare->address, spare}, from, bytes);
    stream->backend->copy(stream, to, (struct place){spare->address, spare}, bytes);
    stream_drain(stream);
    buffers_give(stream->context->buffers, spare);
}

void opencl_transfer_within(struct opencl_stream *stream, uintptr_t to, uintptr_t from, size_t bytes)
{
    if (is_near(stream, to)) {
        opencl_transfer_out(stream, near_to_write(stream, to), from, bytes);
        stream_drain(stream);
        return;
    }
    if (is_near(stream, from)) {
        opencl_transfer_in(stream, to, near_to_read(stream, from), bytes);
        stream_drain(stream);
        return;
    }
    struct place target = locate(stream, to, bytes), source = locate(stream, from, bytes);
    size_t distance = to > from ? to - from : from - to;
    if (distance >= bytes)
        stream->backend->copy(stream, target, source, bytes);
    else if (distance > 0)
        copy_through_spare(stream, target, source, bytes);
}

void opencl_transfer_zero(struct opencl_stream *stream, uintptr_t to, size_t bytes)
{
    if (is_near(stream, to)) {
        memset(near_to_write(stream, to), 0, bytes);
        return;
    }
    stream->backend->zero(stream, locate(stream, to, bytes), bytes);
}

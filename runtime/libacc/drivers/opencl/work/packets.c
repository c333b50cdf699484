/* Decodes packets. It passes messages to messages.c, posts calls of host functions, and carries out requests to stop
 * the program. */
#include "runtime/libacc/drivers/opencl/work/packets.h"

#include "runtime/libacc/base/ban.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/drivers/opencl/work/messages.h"
#include "runtime/libacc/pool/kernels/stop.h"

#include <inttypes.h>

void packets_refuse_damaged(const struct accc_site *site)
{
    error_fatal(site, ERROR_EXECUTION,
                "this construct's queue to the host has been written over; the usual cause is an access outside the "
                "data that is present");
}

uint64_t packets_take_word(struct packet_reader *reader)
{
    if (reader->at == reader->end)
        packets_refuse_damaged(reader->site);
    return *reader->at++;
}

static const char *take_bytes(struct packet_reader *reader, size_t *length)
{
    *length = packets_take_word(reader);
    const char *bytes = (const char *)reader->at;
    if (*length / sizeof *reader->at >= (size_t)(reader->end - reader->at) || bytes[*length])
        packets_refuse_damaged(reader->site);
    reader->at += *length / sizeof *reader->at + 1;
    return bytes;
}

const char *packets_take_text(struct packet_reader *reader)
{
    size_t length;
    return take_bytes(reader, &length);
}

static void post_call(struct packet_reader *reader)
{
    int function = (int)packets_take_word(reader);
    size_t wanted = packets_take_word(reader), length;
    const char *payload = take_bytes(reader, &length);
    extension_start(EXTENSION_PACKETS);
    hooks.packets->post_call(reader->site, function, length == wanted ? payload : NULL, wanted);
}

/* A packet's first word holds its kind in the low 8 bits, and in the other bits the number of bytes that follow. */
static struct packet_reader take_packet(struct packet_reader *reader, uint64_t *kind)
{
    uint64_t first = packets_take_word(reader), words = (first >> 8) / sizeof first;
    if (words > (uint64_t)(reader->end - reader->at))
        packets_refuse_damaged(reader->site);
    *kind = first & UINT8_MAX;
    reader->at += words;
    return (struct packet_reader){reader->site, reader->at - words, reader->at};
}

/* Host functions run on another thread and may print too. To keep the output in order, earlier messages are written
 * before a call is posted, and posted calls finish before a later message is written. */
void packets_serve(struct packet_reader reader)
{
    struct messages messages = {.site = reader.site};
    bool has_posted = false;
    while (reader.at < reader.end) {
        uint64_t kind;
        struct packet_reader packet = take_packet(&reader, &kind);
        if (kind == PACKET_CALL) {
            messages_write(&messages);
            post_call(&packet);
        } else if (kind == PACKET_STDOUT || kind == PACKET_STDERR) {
            if (has_posted)
                hooks.packets->await_posts();
            messages_add(&messages, kind == PACKET_STDOUT ? stdout : stderr, packet);
        } else {
            packets_refuse_damaged(reader.site);
        }
        has_posted = kind == PACKET_CALL;
    }
    messages_write(&messages);
    if (has_posted)
        hooks.packets->await_posts();
}

void packets_stop(struct packet_reader reader, uint64_t kind)
{
    if (kind == PACKET_FULL_HEAP)
        error_fatal(reader.site, ERROR_OUT_OF_MEMORY,
                    "the device heap has no room for an array of %" PRIu64 " bytes; ACC_OPENCL_HEAP sets its size",
                    packets_take_word(&reader));
    const char *condition = kind == PACKET_ASSERTION ? packets_take_text(&reader) : NULL;
    const char *file = packets_take_text(&reader);
    int line = (int)packets_take_word(&reader);
    if (kind == PACKET_FAILURE)
        error_fatal(&(struct accc_site){.file = file, .line = line}, ERROR_EXECUTION, "%s", packets_take_text(&reader));
    /* This thread is in the middle of a launch and holds its locks, so exit handlers must not use a device. */
    ban_set("a handler that runs because an OpenCL kernel ended the program");
    if (kind == PACKET_ASSERTION)
        stop_by_assertion(condition, file, line, packets_take_text(&reader));
    if (kind == PACKET_ABORT)
        stop_by_abort(file, line);
    if (kind == PACKET_EXIT)
        stop_by_exit(file, line, (int)packets_take_word(&reader));
    packets_refuse_damaged(reader.site);
}

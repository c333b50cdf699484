/* Keeps the histories. Only transfers and checked kernels report what they write. Other writes, such as those of
 * acc_memcpy_to_device, MPI or a kernel in an unchecked file, are noticed because the device's bytes have changed. To
 * make that work, new device memory is filled with a pattern that real data is unlikely to have. */
#include "runtime/extensions/check/history.h"

#include "runtime/extensions/check/check.h"
#include "runtime/extensions/check/peek.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/data/attach.h"

#include <stdlib.h>
#include <string.h>

/* If any byte of a word has changed, the whole word counts as written: a new value may share bytes with the old one. */
enum { WORD_BYTES = 8 };

/* A mapping's history is these three arrays, in one allocation. */
struct history {
    char *is_written, *device, *host;
};

static size_t offset_of(const struct mapping *mapping, struct range range)
{
    return (size_t)(range.start - mapping->device.start);
}

static struct history history_at(const struct mapping *mapping, struct range range)
{
    char *start = mapping->history + offset_of(mapping, range);
    return (struct history){start, start + mapping->device.bytes, start + 2 * mapping->device.bytes};
}

void check_mapping_created(struct channel *channel, struct mapping *mapping, unsigned map_flags)
{
    /* It reads as a NaN in float and double. */
    static const unsigned char pattern[] = {0x5A, 0x5A, 0xFA, 0xFF};
    /* With `capture`, the host is meant to go on changing its data, so the device's copy is never stale. */
    if (map_flags & ACCC_MAP_CAPTURE)
        return;
    mapping->history = memory_allocate(3, mapping->device.bytes);
    struct history history = history_at(mapping, mapping->device);
    for (size_t i = 0; i < mapping->device.bytes; i++)
        history.device[i] = (char)pattern[((uintptr_t)mapping->device.start + i) % sizeof pattern];
    channel_close(channel);
    poke_device(channel->device, mapping->device, history.device);
}

void check_mapping_copied(struct channel *channel, struct mapping *mapping, struct range host)
{
    if (!mapping->history)
        return;
    struct range range = {mapping_translate(mapping, host.start), host.bytes};
    struct history history = history_at(mapping, range);
    channel_close_and_wait(channel);
    peek_device(channel->device, history.device, range);
    memcpy(history.host, history.device, range.bytes);
    memset(history.is_written, true, range.bytes);
}

void history_record(struct mapping *mapping, struct range range, const char *data, const char *host)
{
    struct history history = history_at(mapping, range);
    memset(history.is_written, true, range.bytes);
    memcpy(history.device, data, range.bytes);
    memcpy(history.host, host, range.bytes);
}

void history_forgive(struct mapping *mapping)
{
    peek_host(history_at(mapping, mapping->device).host, mapping->host);
}

static void notice_unseen_writes(struct mapping *mapping, struct range range, const char *data, const char *host)
{
    struct history history = history_at(mapping, range);
    if (!memcmp(history.device, data, range.bytes))
        return;
    for (size_t at = 0, bytes; at < range.bytes; at += bytes) {
        bytes = WORD_BYTES - (uintptr_t)(range.start + at) % WORD_BYTES;
        if (bytes > range.bytes - at)
            bytes = range.bytes - at;
        if (memcmp(history.device + at, data + at, bytes) != 0)
            history_record(mapping, (struct range){range.start + at, bytes}, data + at, host + at);
    }
}

/* The two copies of an attached pointer differ on purpose. */
static void excuse_attachments(const struct mapping *mapping, struct range host, unsigned char *flaws)
{
    for (size_t i = attach_lower_bound(mapping, host.start); i < mapping->attachment_count; i++) {
        const char *pointer = (const char *)mapping->attachments[i].pointer;
        if ((uintptr_t)pointer >= range_end(host))
            break;
        for (size_t j = 0; j < sizeof(void *) && mapping->attachments[i].count > 0; j++)
            if (range_contains(host, pointer + j, 1))
                flaws[pointer + j - host.start] = FLAW_NONE;
    }
}

unsigned char *history_find_flaws(struct mapping *mapping, struct range range, const char *data)
{
    struct history history = history_at(mapping, range);
    struct range host_range = {mapping->host.start + offset_of(mapping, range), range.bytes};
    char *host = memory_copy(history.host, range.bytes);
    peek_host(host, host_range);
    notice_unseen_writes(mapping, range, data, host);

    unsigned char *flaws = NULL;
    if (memchr(history.is_written, false, range.bytes) || memcmp(host, history.host, range.bytes) != 0) {
        flaws = memory_allocate(range.bytes, 1);
        for (size_t i = 0; i < range.bytes; i++)
            flaws[i] = !history.is_written[i]                             ? FLAW_UNWRITTEN
                       : host[i] != history.host[i] && host[i] != data[i] ? FLAW_STALE
                                                                          : FLAW_NONE;
        excuse_attachments(mapping, host_range, flaws);
    }
    free(host);
    return flaws;
}

/* Turns ranges into copies: merges adjacent ranges, and splits them around attached pointers. */
#include "runtime/libacc/data/transfer.h"

#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/deep.h"

static void copy(const struct transfer *transfer, uintptr_t begin, uintptr_t end)
{
    if (begin >= end)
        return;
    char *host = (char *)begin, *device = mapping_translate(transfer->mapping, host);
    transfer->channel->map = transfer->map;
    if (transfer->is_out)
        channel_copy_out(transfer->channel, host, device, end - begin);
    else
        channel_copy_in(transfer->channel, device, host, end - begin);
    transfer->channel->map = NULL;
    if (check_is_on())
        hooks.check->mapping_copied(transfer->channel, transfer->mapping, (struct range){host, end - begin});
}

void transfer_close(struct transfer *transfer)
{
    struct mapping *mapping = transfer->mapping;
    if (!mapping)
        return;
    uintptr_t begin = (uintptr_t)transfer->pending.start, end = range_end(transfer->pending);
    for (size_t i = attach_lower_bound(mapping, transfer->pending.start); i < mapping->attachment_count; i++) {
        uintptr_t pointer = (uintptr_t)mapping->attachments[i].pointer;
        if (pointer >= end)
            break;
        if (mapping->attachments[i].count > 0) {
            copy(transfer, begin, pointer);
            begin = pointer + sizeof(void *);
        }
    }
    copy(transfer, begin, end);
    mapping->users |= queue_bit(transfer->channel->queue);
    transfer->mapping = NULL;
}

void transfer_range(struct transfer *transfer, const struct piece *piece, struct range range)
{
    struct mapping *mapping = piece->mapping;
    if (mapping == transfer->mapping && range_contains(transfer->pending, range.start, range.bytes))
        return;
    if (mapping == transfer->mapping && range_end(transfer->pending) == (uintptr_t)range.start) {
        transfer->pending.bytes += range.bytes;
        return;
    }
    transfer_close(transfer);
    transfer->mapping = mapping;
    transfer->map = piece->map;
    transfer->pending = range;
}

struct piece_transfer {
    struct transfer *transfer;
    const struct piece *piece;
};

/* Clips each run to the mapping, since an implicit piece may be larger than the mapping that it uses. */
static void transfer_run(void *context, struct range run)
{
    const struct piece_transfer *whole = context;
    struct range host = whole->piece->mapping->host;
    uintptr_t begin = (uintptr_t)run.start > (uintptr_t)host.start ? (uintptr_t)run.start : (uintptr_t)host.start;
    uintptr_t end = range_end(run) < range_end(host) ? range_end(run) : range_end(host);
    if (begin < end)
        (whole->piece->map->deep ? deep_transfer_included : transfer_range)(whole->transfer, whole->piece,
                                                                            range_between(begin, end));
}

void transfer_piece(struct transfer *transfer, const struct piece *piece)
{
    section_for_each_run(piece, transfer_run, &(struct piece_transfer){transfer, piece});
}

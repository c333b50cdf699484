/* A copy from the host goes to the side that is likely to use the data. A copy to the host comes from the pool's copy
 * where that is current, and otherwise from the device. If the pool's copy is the host memory itself (its "home"),
 * there is nothing to copy. */
#include "runtime/extensions/split/memory/copies.h"

#include "runtime/extensions/split/memory/turn.h"
#include "runtime/extensions/split/settings.h"
#include "runtime/extensions/split/work/learning.h"
#include "runtime/libacc/pool/parallel.h"

#include <string.h>

enum { SMALL_COPY_BYTES = 64 << 10 };

/* Returns false if co-scheduling has ended or the range is not in a replica. The inner driver then does the copy, or
 * refuses it. */
static bool find_use(struct split_stream *stream, const void *address, size_t bytes, struct use *use)
{
    use->replica = atomic_load(&stream->device->is_exposed) ? NULL : replica_find(stream->device, address);
    if (!use->replica || !range_contains(use->replica->data, address, bytes))
        return false;
    use->begin = (size_t)((const char *)address - use->replica->data.start);
    use->end = use->begin + bytes;
    return true;
}

static bool names_home(const struct use *use, const void *host)
{
    return use->replica->home && host == use->replica->home + use->begin;
}

static bool is_whole(const struct use *use)
{
    return use->end - use->begin == use->replica->data.bytes;
}

static void note_device_write(struct split_stream *stream, const struct use *use, unsigned state)
{
    stream_mark(stream, &use->replica->writes);
    replica_set(stream->device, use->replica, use->begin, use->end, state);
}

/* ---- To the device ---- */

static bool is_bound_for_device(const struct replica *replica, size_t bytes)
{
    if (settings_process_tenths() != ACCC_SPLIT_AUTO)
        return settings_process_tenths() == ALL_TENTHS;
    if (replica->last_user)
        return learning_tenths(replica->last_user) == ALL_TENTHS;
    return !replica->home && bytes > SMALL_COPY_BYTES;
}

/* Whether `from` is the replica's home, or holds the same bytes. The second case matters because an async queue copies
 * small data from a private copy of the host's memory. */
static bool is_like_home(struct split_stream *stream, const struct use *use, const void *from)
{
    size_t bytes = use->end - use->begin;
    if (!replica_is_at_home(use->replica))
        return false;
    if (names_home(use, from) || bytes > SMALL_COPY_BYTES)
        return names_home(use, from);
    stream_wait_for_host_uses(stream);
    return memcmp(from, use->replica->home + use->begin, bytes) == 0;
}

static void copy_in(struct split_stream *stream, const struct accc_site *site, const struct use *use, const void *from)
{
    struct replica *replica = use->replica;
    size_t bytes = use->end - use->begin;
    if (names_home(use, from) && is_whole(use))
        replica_return_home(stream, replica);
    bool is_home = is_like_home(stream, use, from);
    if (is_bound_for_device(replica, bytes) || (replica_is_at_home(replica) && !is_home)) {
        mark_wait_for_others(stream, &replica->moves);
        inner_driver->copy_in(stream->inner, site, replica->data.start + use->begin, from, bytes);
        stream_note_host_use(stream);
        note_device_write(stream, use, ON_DEVICE | FROM_HOST | (is_home ? ON_POOL : 0));
        return;
    }
    mark_wait(stream, &replica->moves);
    stream_wait_for_host_uses(stream);
    if (!is_home)
        parallel_copy(replica_view(replica, site) + use->begin, from, bytes);
    replica_set(stream->device, replica, use->begin, use->end, ON_POOL | FROM_HOST);
}

void split_copy_in(struct device_stream *handle, const struct accc_site *site, void *to, const void *from, size_t bytes)
{
    struct split_stream *stream = (struct split_stream *)handle;
    struct use use = {.flags = USE_WRITES};
    if (!find_use(stream, to, bytes, &use)) {
        inner_driver->copy_in(stream->inner, site, to, from, bytes);
        return;
    }
    struct turn turn = {.device = stream->device, .uses = &use, .count = 1};
    turn_begin(&turn);
    copy_in(stream, site, &use, from);
    learning_note_host_copy(use.replica, bytes);
    turn_end(&turn);
}

/* ---- To the host ---- */

static void copy_run_out(struct split_stream *stream, const struct accc_site *site, struct replica *replica, char *to,
                         size_t begin, struct byte_run run)
{
    if (run.state & ON_POOL) {
        const char *from = replica_view(replica, site) + begin;
        mark_wait(stream, &replica->moves);
        if (from == to)
            return;
        stream_wait_for_host_uses(stream);
        if (replica_is_at_home(replica))
            memmove(to, from, run.end - begin);
        else
            parallel_copy(to, from, run.end - begin);
        return;
    }
    mark_wait_for_others(stream, &replica->moves);
    inner_driver->copy_out(stream->inner, site, to, replica->data.start + begin, run.end - begin);
    stream_note_host_use(stream);
}

/* After a copy to the home, records that the pool's copy is current. It is not if another queue has an unfinished
 * kernel that writes to the replica: that kernel's range is only a bound, and it may still write inside the bytes just
 * copied. */
static void note_home_is_current(struct split_stream *stream, const struct use *use)
{
    struct replica *replica = use->replica;
    if (replica_has(replica, use->begin, use->end, ON_POOL) || mark_has_others(stream, &replica->writes) ||
        mark_has_others(stream, &stream->device->wild_writes))
        return;
    stream_mark(stream, &replica->moves);
    struct byte_run run;
    for (size_t at = use->begin; at < use->end; at = run.end) {
        run = validity_run(&replica->validity, at, use->end);
        replica_set(stream->device, replica, at, run.end, run.state | ON_POOL);
    }
}

void split_copy_out(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                    size_t bytes)
{
    struct split_stream *stream = (struct split_stream *)handle;
    struct use use = {0};
    if (!find_use(stream, from, bytes, &use)) {
        inner_driver->copy_out(stream->inner, site, to, from, bytes);
        return;
    }
    struct replica *replica = use.replica;
    bool returns_home = names_home(&use, to) && is_whole(&use);
    use.flags = returns_home ? USE_ALONE : 0;
    struct turn turn = {.device = stream->device, .uses = &use, .count = 1};
    turn_begin(&turn);
    struct byte_run run;
    for (size_t at = use.begin; at < use.end; at = run.end) {
        run = validity_run(&replica->validity, at, use.end);
        copy_run_out(stream, site, replica, (char *)to + (at - use.begin), at, run);
    }
    if (returns_home && replica->own)
        replica_return_home(stream, replica);
    if (names_home(&use, to) && replica_is_at_home(replica))
        note_home_is_current(stream, &use);
    learning_note_host_copy(replica, bytes);
    turn_end(&turn);
}

/* ---- Within the device ---- */

void split_zero(struct device_stream *handle, const struct accc_site *site, void *to, size_t bytes)
{
    struct split_stream *stream = (struct split_stream *)handle;
    struct use use = {.flags = USE_WRITES};
    struct turn turn = {.device = stream->device, .uses = &use, .count = find_use(stream, to, bytes, &use)};
    turn_begin(&turn);
    if (turn.count)
        mark_wait_for_others(stream, &use.replica->moves);
    inner_driver->zero(stream->inner, site, to, bytes);
    if (turn.count)
        note_device_write(stream, &use, ON_DEVICE | FROM_HOST);
    turn_end(&turn);
}

void split_copy_within(struct device_stream *handle, const struct accc_site *site, void *to, const void *from,
                       size_t bytes)
{
    struct split_stream *stream = (struct split_stream *)handle;
    struct use uses[2] = {{.flags = USE_WRITES}};
    struct turn turn = {.device = stream->device, .uses = uses};
    bool has_target = find_use(stream, to, bytes, &uses[0]);
    struct use *source = &uses[has_target];
    bool has_source = find_use(stream, from, bytes, source);
    turn.count = has_target + has_source;
    turn_begin(&turn);
    if (has_source)
        replica_fetch(stream, site, source->replica, source->begin, source->end, ON_DEVICE, &(struct traffic){0});
    if (has_target)
        mark_wait_for_others(stream, &uses[0].replica->moves);
    inner_driver->copy_within(stream->inner, site, to, from, bytes);
    if (has_target)
        note_device_write(stream, &uses[0], ON_DEVICE);
    turn_end(&turn);
}

/* Keeps the two copies, and moves bytes between them. */
#include "runtime/extensions/split/memory/replica.h"

#include "runtime/extensions/profile/reports.h"
#include "runtime/extensions/split/work/learning.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/parallel.h"

#include <stdlib.h>
#include <utlist.h>

/* A copy of this size or more is waited for and timed, to learn the speed of the bus. */
enum { TIMED_COPY_BYTES = 1 << 20 };

static void set_away(struct split_device *device, struct replica *replica, bool is_away)
{
    if (replica->is_away != is_away)
        atomic_fetch_add(&device->away_count, is_away ? 1 : SIZE_MAX);
    replica->is_away = is_away;
}

void replica_create(struct split_device *device, struct range allocation, size_t used_bytes)
{
    struct replica *replica = memory_allocate(1, sizeof *replica);
    replica->allocation = allocation;
    replica->data = (struct range){allocation.start, used_bytes};
    replica->validity = validity_create();
    set_away(device, replica, true);
    pthread_mutex_lock(&device->lock);
    replica->shortcuts = device->shortcuts;
    if (!device->highest || (uintptr_t)allocation.start < device->lowest)
        device->lowest = (uintptr_t)allocation.start;
    if (range_end(allocation) > device->highest)
        device->highest = range_end(allocation);
    range_set_add(&device->replicas, &replica->allocation);
    DL_APPEND(device->unsettled, replica);
    pthread_mutex_unlock(&device->lock);
}

struct replica *replica_find(struct split_device *device, const void *address)
{
    pthread_mutex_lock(&device->lock);
    struct range *found = range_set_find(&device->replicas, address, 1);
    pthread_mutex_unlock(&device->lock);
    return (struct replica *)found;
}

void replica_adopt(struct split_device *device, struct range data, void *home)
{
    struct replica *replica = replica_find(device, data.start);
    struct turn turn = {.device = device, .uses = &(struct use){.replica = replica}, .count = 1};
    turn_begin(&turn);
    replica->data = data;
    replica->home = home;
    set_away(device, replica, false);
    turn_end(&turn);
}

static void leave_list(struct split_device *device, struct replica *replica)
{
    if (replica->prev)
        DL_DELETE(device->unsettled, replica);
    replica->prev = replica->next = NULL;
}

void replica_destroy(struct split_device *device, const void *address)
{
    pthread_mutex_lock(&device->lock);
    struct replica *replica = (struct replica *)range_set_find(&device->replicas, address, 1);
    range_set_remove(&device->replicas, &replica->allocation);
    leave_list(device, replica);
    pthread_mutex_unlock(&device->lock);
    set_away(device, replica, false);
    validity_destroy(&replica->validity);
    free(replica->own);
    free(replica);
}

void replica_catch_up(const struct split_device *device, struct replica *replica)
{
    if (!replica_is_at_home(replica) || replica->shortcuts == device->shortcuts)
        return;
    replica->shortcuts = device->shortcuts;
    struct byte_run run;
    for (size_t at = 0; at < replica->data.bytes; at = run.end) {
        run = validity_run(&replica->validity, at, replica->data.bytes);
        if (run.state & UNDEFINED)
            validity_set(&replica->validity, at, run.end, ON_POOL | FROM_HOST);
    }
}

/* ---- The pool's copy ---- */

/* The pool's separate copy has the same offset in its cache line as the device's, so that kernels' assumptions about
 * alignment hold for both. */
static char *own_view(struct replica *replica, const struct accc_site *site)
{
    size_t padding = (uintptr_t)replica->data.start % CACHE_LINE;
    if (!replica->own && !(replica->own = memory_try_bulk(padding + replica->data.bytes)))
        error_fatal(site, ERROR_OUT_OF_MEMORY,
                    "the host has no room for the pool's copy of %zu bytes of device data\n"
                    "  note: without ACC_SPLIT there is no such copy",
                    replica->data.bytes);
    return replica->own + padding;
}

char *replica_view(struct replica *replica, const struct accc_site *site)
{
    return replica_is_at_home(replica) ? replica->home : own_view(replica, site);
}

void replica_leave_home(struct split_stream *stream, struct replica *replica, const struct accc_site *site)
{
    if (!replica_is_at_home(replica))
        return;
    set_away(stream->device, replica, true);
    mark_wait(stream, &replica->moves);
    char *view = own_view(replica, site);
    for (size_t at = 0; at < replica->data.bytes;) {
        struct byte_run run = validity_run(&replica->validity, at, replica->data.bytes);
        if ((run.state & (ON_POOL | UNDEFINED)) == ON_POOL)
            parallel_copy(view + at, replica->home + at, run.end - at);
        at = run.end;
    }
}

void replica_return_home(struct split_stream *stream, struct replica *replica)
{
    mark_wait(stream, &replica->moves);
    free(replica->own);
    replica->own = NULL;
}

/* ---- Moving ---- */

bool replica_has(const struct replica *replica, size_t begin, size_t end, unsigned side)
{
    for (struct byte_run run; begin < end; begin = run.end) {
        run = validity_run(&replica->validity, begin, end);
        if (!(run.state & side))
            return false;
    }
    return true;
}

void replica_set(struct split_device *device, struct replica *replica, size_t begin, size_t end, unsigned state)
{
    validity_set(&replica->validity, begin, end, state);
    if (state & ON_DEVICE)
        set_away(device, replica, true);
    if (!(state & ON_POOL))
        return;
    pthread_mutex_lock(&device->lock);
    if (!replica->prev)
        DL_APPEND(device->unsettled, replica);
    pthread_mutex_unlock(&device->lock);
}

static void move(struct split_stream *stream, const struct accc_site *site, struct replica *replica, size_t offset,
                 size_t bytes, unsigned side)
{
    if (side == ON_POOL) {
        mark_wait_for_others(stream, &replica->writes);
        mark_wait_for_others(stream, &stream->device->wild_writes);
    }
    bool is_timed = bytes >= TIMED_COPY_BYTES || profile_is_on();
    if (is_timed)
        stream_wait(stream);
    int64_t began = is_timed ? clock_now() : 0;
    char *view = replica_view(replica, site) + offset, *address = replica->data.start + offset;
    if (side == ON_POOL)
        inner_driver->copy_out(stream->inner, site, view, address, bytes);
    else
        inner_driver->copy_in(stream->inner, site, address, view, bytes);
    stream_mark(stream, &replica->moves);
    if (!is_timed)
        return;
    stream_wait(stream);
    int64_t ended = clock_now();
    if (bytes >= TIMED_COPY_BYTES)
        learning_note_bus(bytes, ended - began);
    if (profile_is_on())
        hooks.profile->copied(&(struct profile_copy){NULL, site, "split data", side == ON_DEVICE, bytes, began, ended});
}

void replica_fetch(struct split_stream *stream, const struct accc_site *site, struct replica *replica, size_t begin,
                   size_t end, unsigned side, struct traffic *traffic)
{
    bool has_moved = false;
    mark_wait_for_others(stream, &replica->moves);
    for (struct byte_run run; begin < end; begin = run.end) {
        run = validity_run(&replica->validity, begin, end);
        if (run.state & side)
            continue;
        has_moved = true;
        move(stream, site, replica, begin, run.end - begin, side);
        replica_set(stream->device, replica, begin, run.end, run.state | side);
        if (!(run.state & FROM_HOST)) {
            traffic->bytes += run.end - begin;
            traffic->copies++;
        }
    }
    /* Wait for a copy from the home now. The host may go on and change that memory before a synchronous kernel has
     * ended. */
    if (has_moved && replica_is_at_home(replica))
        mark_wait(stream, &replica->moves);
}

/* Whether the home's pages are gone. A program may free data that it has left mapped and never uses again. */
static bool is_abandoned(const struct replica *replica)
{
    return replica_is_at_home(replica) && !range_is_mapped((struct range){replica->home, replica->data.bytes});
}

void replica_settle_all(struct split_stream *stream, const struct accc_site *site, struct traffic *traffic,
                        void (*visit)(struct replica *replica, void *context), void *context)
{
    struct split_device *device = stream->device;
    for (;;) {
        pthread_mutex_lock(&device->lock);
        struct replica *replica = device->unsettled;
        if (replica) {
            leave_list(device, replica);
            replica_catch_up(device, replica);
        }
        pthread_mutex_unlock(&device->lock);
        if (!replica)
            return;
        size_t bytes = replica->data.bytes;
        if (!replica_has(replica, 0, bytes, ON_DEVICE) && !is_abandoned(replica))
            replica_fetch(stream, site, replica, 0, bytes, ON_DEVICE, traffic);
        /* The program does not know that this stream uses the data, and may free it at any time. */
        mark_wait(stream, &replica->moves);
        replica_set(device, replica, 0, bytes, ON_DEVICE);
        pthread_mutex_lock(&device->lock);
        leave_list(device, replica);
        pthread_mutex_unlock(&device->lock);
        if (visit)
            visit(replica, context);
    }
}

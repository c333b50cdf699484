/* Decides how much of the clauses' work a directive needs on its device. */
#include "runtime/libacc/data/directives.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

static unsigned all_flags(const struct directive *directive)
{
    unsigned flags = 0;
    for (unsigned i = 0; i < directive->count; i++)
        flags |= directive->maps[i].flags;
    return flags;
}

static bool needs_mappings(const struct directive *directive)
{
    const struct device *device = directive->device;
    return directive->count > 0 && (!device_is_transparent(device) ||
                                    (device->type != acc_device_host && (all_flags(directive) & ACCC_MAP_CAPTURE)));
}

/* ---- Shared memory ---- */

bool directive_is_scalar(const struct accc_map *map)
{
    return map->rank == 0 && map->bytes <= sizeof(long double _Complex) &&
           !(map->flags & (ACCC_MAP_ATTACH | ACCC_MAP_NO_CREATE));
}

/* Records which scalars are present in shared memory. This matters to an async kernel: it reads a present scalar when
 * it runs, but gets the value that an absent one had when the kernel was queued. */
static void count_shared_scalars(const struct directive *directive, enum counter counter, bool is_entry)
{
    struct device *device = directive->device;
    if (!device->shares_memory || device->type == acc_device_host)
        return;
    for (unsigned i = 0; i < directive->count; i++) {
        const struct accc_map *map = &directive->maps[i];
        if (!directive_is_scalar(map))
            continue;
        pthread_mutex_lock(&device->data_lock);
        if (is_entry)
            tally_add(&device->present->shared_scalars, map->base, counter);
        else
            tally_remove(&device->present->shared_scalars, map->base, counter, map->flags & ACCC_MAP_FINALIZE);
        pthread_mutex_unlock(&device->data_lock);
    }
}

/* The range from an explicit item's first byte to its last. Empty for a table of pointers. */
static struct range extent_of(const struct accc_map *map)
{
    if (map->rank == 0)
        return (struct range){map->base, map->bytes};
    const struct accc_dimension *outer = map->dimensions;
    if (outer->is_indirect || outer->length <= 0)
        return (struct range){0};
    return (struct range){(char *)((uintptr_t)map->base + (uintptr_t)outer->lower * outer->stride),
                          (size_t)outer->length * outer->stride};
}

/* Asks for huge pages for large arrays in shared memory, so that kernels miss the TLB less. This works only on pages
 * that are still untouched, which is often so for an array that the program does not copy in. Each thread remembers
 * some arrays that it has done, to avoid repeating the system call. */
static void prefer_huge_pages(const struct directive *directive)
{
    enum { REMEMBERED = 16, UNSUITED = ACCC_MAP_PRESENT | ACCC_MAP_NO_CREATE | ACCC_MAP_ATTACH | ACCC_MAP_IMPLICIT };
    static _Thread_local unsigned advised[REMEMBERED];
    if (!directive->device->shares_memory || directive->device->type == acc_device_host)
        return;
    for (const struct accc_map *map = directive->maps; map < directive->maps + directive->count; map++) {
        struct range range = map->flags & UNSUITED ? (struct range){0} : extent_of(map);
        unsigned page = (unsigned)((uintptr_t)range.start / MEMORY_HUGE_PAGE);
        if (range.bytes < MEMORY_LEAST_HUGE || !map->base || advised[page % REMEMBERED] == page)
            continue;
        advised[page % REMEMBERED] = page;
        memory_prefer_huge_pages(range.start, range.bytes);
    }
}

/* Whether a `create` or `delete` clause names more than a scalar. */
static bool discards_array(const struct directive *directive)
{
    enum {
        KEPT = ACCC_MAP_IN | ACCC_MAP_OUT | ACCC_MAP_PRESENT | ACCC_MAP_NO_CREATE | ACCC_MAP_ATTACH | ACCC_MAP_IMPLICIT
    };
    for (const struct accc_map *map = directive->maps; map < directive->maps + directive->count; map++)
        if (!(map->flags & KEPT) && (!directive_is_scalar(map) || (map->flags & ACCC_MAP_BARE_POINTER)))
            return true;
    return false;
}

/* With separate memory, data that is copied out at the end of its lifetime first waits for the queues that use it. And
 * the host may free an array as soon as it has been deleted, since queued kernels use the device's copy. Programs rely
 * on both without knowing it, so in shared memory the host waits at those places. */
static void await_shared_users(const struct directive *directive, bool is_compute)
{
    if (!directive->device->shares_memory || (is_compute && !directive->queue))
        return;
    if (discards_array(directive) || (!directive->queue && (all_flags(directive) & ACCC_MAP_OUT)))
        channel_await(&(struct channel){.site = directive->site}, directive->device,
                      directive->queue ? queue_bit(directive->queue) : QUEUE_MASK_ALL, true);
}

/* ---- Directives ---- */

typedef void clause_action(struct channel *channel, struct pieces *pieces);

static bool meets_reservation(const struct present_table *table, const struct pieces *pieces)
{
    for (size_t i = 0; table->reserved_count > 0 && i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        struct range range = piece->map->bytes ? (struct range){piece->base, piece->map->bytes} : piece->range;
        FOR_EACH_MAPPING (mapping, table, range)
            if (mapping->is_reserved && !pthread_equal(mapping->owner, pthread_self()))
                return true;
    }
    return false;
}

/* Runs a clause action under the data lock. It first waits until no other thread has reserved a mapping that the pieces
 * overlap. The end of a construct never waits, since it may be what ends a reservation. */
static void act(const struct directive *directive, clause_action *action, struct pieces *pieces)
{
    struct channel channel = {.device = directive->device, .queue = directive->queue, .site = directive->site};
    pthread_mutex_lock(&channel.device->data_lock);
    struct present_table *table = channel.device->present;
    while (action != clauses_exit_structured && meets_reservation(table, pieces))
        pthread_cond_wait(&table->is_unreserved, &channel.device->data_lock);
    channel_await_uploads(&channel);
    action(&channel, pieces);
    if (directive->may_end_early && channel.has_upload) {
        channel.device->has_early_upload = true;
        channel.device->uploader = pthread_self();
    }
    (directive->may_end_early ? channel_close_early : channel_close)(&channel);
    pthread_mutex_unlock(&channel.device->data_lock);
}

static struct pieces act_on_items(const struct directive *directive, clause_action *action)
{
    if (!needs_mappings(directive))
        return (struct pieces){0};
    struct pieces pieces = section_pieces(directive->site, directive->maps, directive->count);
    act(directive, action, &pieces);
    return pieces;
}

static void enter_structured(struct channel *channel, struct pieces *pieces)
{
    clauses_enter(channel, pieces, COUNTER_STRUCTURED);
}

static void enter_dynamic(struct channel *channel, struct pieces *pieces)
{
    clauses_enter(channel, pieces, COUNTER_DYNAMIC);
    for (size_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].mapping && (pieces->items[i].is_table || pieces->items[i].map->deep))
            pieces->items[i].mapping->has_targets = true;
}

static struct profile_scope *announce(acc_event_t type, const struct directive *directive, acc_construct_t construct)
{
    return profile_is_on() ? hooks.profile->begin_directive(type, directive, construct) : NULL;
}

void directive_begin_construct(const struct directive *directive, bool is_compute, struct pieces *pieces)
{
    struct profile_scope *scope =
        announce(acc_ev_enter_data_start, directive, is_compute ? acc_construct_parallel : acc_construct_data);
    if (!is_compute) {
        count_shared_scalars(directive, COUNTER_STRUCTURED, true);
        prefer_huge_pages(directive);
    }
    *pieces = act_on_items(directive, enter_structured);
    profile_end(scope);
}

void directive_end_construct(const struct directive *directive, bool is_compute, struct pieces *pieces)
{
    struct profile_scope *scope =
        announce(acc_ev_exit_data_start, directive, is_compute ? acc_construct_parallel : acc_construct_data);
    if (!is_compute)
        count_shared_scalars(directive, COUNTER_STRUCTURED, false);
    await_shared_users(directive, is_compute);
    if (pieces->items) {
        act(directive, clauses_exit_structured, pieces);
        section_free(*pieces);
    }
    profile_end(scope);
}

void directive_enter_data(const struct directive *directive)
{
    struct profile_scope *scope = announce(acc_ev_enter_data_start, directive, acc_construct_enter_data);
    count_shared_scalars(directive, COUNTER_DYNAMIC, true);
    prefer_huge_pages(directive);
    section_free(act_on_items(directive, enter_dynamic));
    profile_end(scope);
}

void directive_exit_data(const struct directive *directive)
{
    struct profile_scope *scope = announce(acc_ev_exit_data_start, directive, acc_construct_exit_data);
    count_shared_scalars(directive, COUNTER_DYNAMIC, false);
    await_shared_users(directive, false);
    section_free(act_on_items(directive, clauses_exit_dynamic));
    profile_end(scope);
}

void directive_update(const struct directive *directive)
{
    struct profile_scope *scope = announce(acc_ev_update_start, directive, acc_construct_update);
    section_free(act_on_items(directive, clauses_update));
    profile_end(scope);
}

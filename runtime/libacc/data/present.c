/* Keeps mappings in two trees, by host and by device address, and their aliases in a hash table. */
#include "runtime/libacc/data/present.h"

#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>
#include <utlist.h>

/* All the aliases with one pointer value. There are several when, for example, an array is mapped block by block. */
struct alias_set {
    const void *base;
    struct alias *aliases;
    bool is_attached;
    struct alias_set *prev, *next; /* in the table's `divided` list; `prev` is null if it is not listed */
    UT_hash_handle hh;
};

struct present_table *present_create(void)
{
    struct present_table *table = memory_allocate(1, sizeof *table);
    present_forget_threads(table);
    return table;
}

void present_forget_threads(struct present_table *table)
{
    pthread_rwlock_init(&table->shape_lock, NULL);
    pthread_cond_init(&table->is_unreserved, NULL);
    atomic_store(&table->launches, 0);
}

static const char *append_text(char **next, const char *text)
{
    char *start = *next;
    *next = stpcpy(start, text) + 1;
    return start;
}

struct mapping *present_add(struct present_table *table, struct range host, void *device, const char *name,
                            const struct accc_site *site)
{
    const char *place = site->file ? site->file : site->function;
    struct mapping *mapping = memory_allocate(1, sizeof *mapping + strlen(name) + strlen(place) + 2);
    char *text = (char *)(mapping + 1);
    mapping->host = host;
    mapping->device = (struct range){device, host.bytes};
    mapping->created_turn = table->turn;
    mapping->name = append_text(&text, name);
    *(site->file ? &mapping->site.file : &mapping->site.function) = append_text(&text, place);
    mapping->site.line = site->line;

    pthread_rwlock_wrlock(&table->shape_lock);
    range_set_add(&table->by_host, &mapping->host);
    range_set_add(&table->by_device, &mapping->device);
    pthread_rwlock_unlock(&table->shape_lock);
    atomic_fetch_add(&table->count, 1);
    return mapping;
}

static void remove_alias(struct present_table *table, struct alias *alias)
{
    struct alias_set *set = alias->set;
    DL_DELETE(set->aliases, alias);
    free(alias);
    if (!set->aliases) {
        if (set->prev)
            DL_DELETE(table->divided, set);
        HASH_DEL(table->aliases, set);
        free(set);
    }
}

void present_remove(struct present_table *table, struct mapping *mapping)
{
    pthread_rwlock_wrlock(&table->shape_lock);
    range_set_remove(&table->by_host, &mapping->host);
    range_set_remove(&table->by_device, &mapping->device);
    pthread_rwlock_unlock(&table->shape_lock);
    range_set_remove(&table->stranded, &mapping->host);
    atomic_fetch_sub(&table->count, 1);
    for (size_t i = 0; mapping->is_recent && i < 1 << PRESENT_RECENT_BITS; i++)
        if (table->recent[i] == mapping)
            table->recent[i] = NULL;
    for (struct alias *alias = mapping->aliases, *next; alias; alias = next) {
        next = alias->sibling;
        remove_alias(table, alias);
    }
    present_unreserve(table, mapping);
    free(mapping->snapshot);
    free(mapping->attachments);
    free(mapping->history);
    free(mapping);
}

void present_move(struct present_table *table, struct mapping *mapping, void *device)
{
    pthread_rwlock_wrlock(&table->shape_lock);
    range_set_remove(&table->by_device, &mapping->device);
    mapping->device.start = device;
    range_set_add(&table->by_device, &mapping->device);
    pthread_rwlock_unlock(&table->shape_lock);
}

static struct alias_set *find_alias_set(const struct present_table *table, const void *base)
{
    struct alias_set *set;
    HASH_FIND_PTR(table->aliases, &base, set);
    return set;
}

static void note_if_divided(struct present_table *table, struct alias_set *set)
{
    if (set->is_attached && set->aliases->next && !set->prev)
        DL_PREPEND(table->divided, set);
}

/* The alias would be both in the mapping's list and in the pointer's set. Either may be long, so this walks the two
 * together and stops at the end of the shorter. */
static struct alias *find_alias(const struct present_table *table, const struct mapping *mapping, const void *base)
{
    const struct alias_set *set = mapping->aliases ? find_alias_set(table, base) : NULL;
    for (struct alias *own = mapping->aliases, *other = set ? set->aliases : NULL; own && other;
         own = own->sibling, other = other->next)
        if (own->set == set || other->mapping == mapping)
            return own->set == set ? own : other;
    return NULL;
}

static struct alias *add_alias(struct present_table *table, struct mapping *mapping, const void *base)
{
    struct alias_set *set = find_alias_set(table, base);
    if (!set) {
        set = memory_allocate(1, sizeof *set);
        set->base = base;
        HASH_ADD_PTR(table->aliases, base, set);
    }
    struct alias *alias = memory_allocate(1, sizeof *alias);
    *alias = (struct alias){.mapping = mapping, .set = set, .sibling = mapping->aliases};
    mapping->aliases = alias;
    DL_PREPEND(set->aliases, alias);
    note_if_divided(table, set);
    size_t distance = range_hull(mapping->host, (struct range){(char *)base, 1}).bytes - mapping->host.bytes;
    if (distance > table->farthest_alias)
        table->farthest_alias = distance;
    return alias;
}

void present_add_alias(struct present_table *table, struct mapping *mapping, const void *base, bool is_attached)
{
    if (mapping->aliases && range_contains(mapping->host, base, 1) && !is_attached)
        return;
    struct alias *known = find_alias(table, mapping, base);
    if (known)
        known->is_guess = false;
    else
        add_alias(table, mapping, base);
}

void present_guess_alias(struct present_table *table, struct mapping *mapping, const void *base)
{
    if (!find_alias(table, mapping, base))
        add_alias(table, mapping, base)->is_guess = true;
}

bool present_note_attached(struct present_table *table, const void *base)
{
    struct alias_set *set = find_alias_set(table, base);
    if (!set)
        return false;
    set->is_attached = true;
    note_if_divided(table, set);
    return set->aliases->next;
}

void present_for_each_divided(const struct present_table *table, void (*visit)(void *context, const void *base),
                              void *context)
{
    for (const struct alias_set *set = table->divided; set; set = set->next)
        visit(context, set->base);
}

const struct alias *present_find_aliases(const struct present_table *table, const void *base)
{
    const struct alias_set *set = find_alias_set(table, base);
    return set ? set->aliases : NULL;
}

void present_reserve(struct present_table *table, struct mapping *mapping)
{
    table->reserved_count += !mapping->is_reserved;
    mapping->is_reserved = true;
    mapping->owner = pthread_self();
}

void present_unreserve(struct present_table *table, struct mapping *mapping)
{
    if (!mapping->is_reserved)
        return;
    mapping->is_reserved = false;
    table->reserved_count--;
    pthread_cond_broadcast(&table->is_unreserved);
}

struct mapping *present_find(const struct present_table *table, const void *host, size_t bytes)
{
    return (struct mapping *)range_set_find(&table->by_host, host, bytes);
}

/* Implicit mappings are not cached, since they end with their construct. */
struct mapping *present_find_often(struct present_table *table, const void *host, size_t bytes)
{
    struct mapping **recent = &table->recent[hash_address((const void *)&host) >> (32 - PRESENT_RECENT_BITS)];
    if (*recent && range_contains((*recent)->host, host, bytes))
        return *recent;
    struct mapping *found = present_find(table, host, bytes);
    if (found && !mapping_is_implicit(found)) {
        found->is_recent = true;
        *recent = found;
    }
    return found;
}

struct mapping *present_next(const struct present_table *table, struct range range, const struct mapping *after)
{
    return (struct mapping *)range_set_first(&table->by_host,
                                             after ? range_between(range_end(after->host), range_end(range)) : range);
}

struct mapping *present_find_target(const struct present_table *table, const void *pointer)
{
    struct mapping *around = present_find(table, pointer, 1), *aliased = NULL;
    for (const struct alias *alias = present_find_aliases(table, pointer); alias; alias = alias->next) {
        if (alias->is_guess)
            continue;
        if (alias->mapping == around)
            return around;
        if (!aliased || aliased->origin == MAPPING_INFERRED)
            aliased = alias->mapping;
    }
    return aliased && !(around && aliased->origin == MAPPING_INFERRED) ? aliased : around;
}

/* The mapping that has an alias which translates to this device address, or null. */
static const struct mapping *find_by_device_alias(const struct present_table *table, const char *device)
{
    uintptr_t reach = table->farthest_alias, at = (uintptr_t)device;
    struct range near = range_between(at > reach ? at - reach : 0, at + reach < at ? UINTPTR_MAX : at + reach + 1);
    for (const struct range *range; reach > 0 && (range = range_set_first(&table->by_device, near));) {
        const struct mapping *mapping = present_find_by_device(table, range->start);
        for (const struct alias *alias = mapping->aliases; alias; alias = alias->sibling)
            if (mapping_translate(mapping, alias->set->base) == device)
                return mapping;
        near = range_between(range_end(*range), range_end(near));
    }
    return NULL;
}

void *present_host_address(const struct present_table *table, void *device)
{
    const struct mapping *mapping = present_find_by_device(table, device);
    if (!mapping)
        mapping = find_by_device_alias(table, device);
    if (!mapping)
        mapping = present_find_by_device(table, (void *)((uintptr_t)device - 1));
    return mapping ? (void *)((uintptr_t)mapping->host.start + ((uintptr_t)device - (uintptr_t)mapping->device.start))
                   : device;
}

struct mapping *present_find_by_device(const struct present_table *table, const void *device)
{
    return present_overlap_on_device(table, (struct range){(char *)device, 1});
}

struct mapping *present_overlap_on_device(const struct present_table *table, struct range device)
{
    struct range *range = range_set_find(&table->by_device, device.start, device.bytes);
    return range ? (struct mapping *)((char *)range - offsetof(struct mapping, device)) : NULL;
}

void *present_translate(struct present_table *table, const void *host)
{
    pthread_rwlock_rdlock(&table->shape_lock);
    const struct mapping *mapping = present_find(table, host, 1);
    void *device = mapping && !mapping_may_overhang(mapping) ? mapping_translate(mapping, host) : NULL;
    pthread_rwlock_unlock(&table->shape_lock);
    return device;
}

void present_fail_absent(const struct accc_site *site, const char *name, struct range range)
{
    error_fatal(site, ERROR_NOT_PRESENT,
                "'%s' at %s is not present on the device\n"
                "  note: a data clause such as copy or create, or acc_copyin, must put it there first",
                name, range_text(range).text);
}

void present_fail_unbounded(const struct accc_site *site, const char *lead, const char *name,
                            const struct mapping *mapping)
{
    error_fatal(site, ERROR_NOT_PRESENT,
                "the bounds of %s'%s' are unknown, and it leads into an array of which only '%s' is on the device\n"
                "  note: give the extent of that array in a data clause",
                lead, name, mapping->name);
}

void present_fail_collision(const struct accc_site *site, const char *name, struct range range,
                            const struct mapping *mapping, bool is_partial)
{
    error_fatal(site, is_partial ? ERROR_PARTLY_PRESENT : ERROR_PRESENT,
                "'%s' at %s is %s present on the device\n"
                "%s: note: it overlaps '%s' at %s, mapped here (structured count %zu, dynamic count %zu)",
                name, range_text(range).text, is_partial ? "partially" : "already",
                error_site_text(&mapping->site).text, mapping->name, range_text(mapping->host).text,
                mapping->counts[COUNTER_STRUCTURED], mapping->counts[COUNTER_DYNAMIC]);
}

/* Keeps mappings in two trees, by host and by device address, and their aliases in a hash table. */
#include "runtime/libacc/data/present.h"

#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

/* Several may have the same base, as when an array is mapped block by block. */
struct alias {
    const void *base;
    struct mapping *mapping;
    UT_hash_handle hh;
};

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

static void remove_alias(struct present_table *table, struct mapping *mapping)
{
    if (!mapping->alias)
        return;
    HASH_DEL(table->aliases, mapping->alias);
    free(mapping->alias);
    mapping->alias = NULL;
}

void present_remove(struct present_table *table, struct mapping *mapping)
{
    pthread_rwlock_wrlock(&table->shape_lock);
    range_set_remove(&table->by_host, &mapping->host);
    range_set_remove(&table->by_device, &mapping->device);
    pthread_rwlock_unlock(&table->shape_lock);
    range_set_remove(&table->stranded, &mapping->host);
    atomic_fetch_sub(&table->count, 1);
    remove_alias(table, mapping);
    free(mapping->attachments);
    free(mapping->history);
    free(mapping);
}

void present_clear(struct present_table *table)
{
    for (struct range *range; (range = range_set_any(&table->by_host));)
        present_remove(table, (struct mapping *)range);
}

void present_add_alias(struct present_table *table, struct mapping *mapping, const void *base)
{
    if (range_contains(mapping->host, base, 1) || (mapping->alias && mapping->alias->base == base))
        return;
    remove_alias(table, mapping);
    struct alias *alias = mapping->alias = memory_allocate(1, sizeof *alias);
    alias->base = base;
    alias->mapping = mapping;
    HASH_ADD_PTR(table->aliases, base, alias);
}

struct mapping *present_find(const struct present_table *table, const void *host, size_t bytes)
{
    return (struct mapping *)range_set_find(&table->by_host, host, bytes);
}

struct mapping *present_find_target(const struct present_table *table, const void *pointer)
{
    struct mapping *mapping = present_find(table, pointer, 1);
    if (mapping)
        return mapping;
    struct alias *alias;
    HASH_FIND_PTR(table->aliases, &pointer, alias);
    return alias ? alias->mapping : NULL;
}

struct mapping *present_find_by_device(const struct present_table *table, const void *device)
{
    struct range *range = range_set_find(&table->by_device, device, 1);
    return range ? (struct mapping *)((char *)range - offsetof(struct mapping, device)) : NULL;
}

void *present_translate(struct present_table *table, const void *host)
{
    pthread_rwlock_rdlock(&table->shape_lock);
    const struct mapping *mapping = present_find(table, host, 1);
    void *device = mapping ? mapping_translate(mapping, host) : NULL;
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

/* A hash table from addresses to their counters. */
#include "runtime/libacc/data/tally.h"

#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

struct tally_entry {
    const void *address;
    size_t counts[COUNTER_KINDS];
    UT_hash_handle hh;
};

static struct tally_entry *find(const struct tally *tally, const void *address)
{
    struct tally_entry *entry;
    HASH_FIND_PTR(tally->entries, &address, entry);
    return entry;
}

void tally_add(struct tally *tally, const void *address, enum counter counter)
{
    struct tally_entry *entry = find(tally, address);
    if (!entry) {
        entry = memory_allocate(1, sizeof *entry);
        entry->address = address;
        HASH_ADD_PTR(tally->entries, address, entry);
    }
    entry->counts[counter]++;
}

void tally_remove(struct tally *tally, const void *address, enum counter counter, bool finalize)
{
    struct tally_entry *entry = find(tally, address);
    if (!entry || entry->counts[counter] == 0)
        return;
    entry->counts[counter] = finalize ? 0 : entry->counts[counter] - 1;
    if (entry->counts[COUNTER_STRUCTURED] == 0 && entry->counts[COUNTER_DYNAMIC] == 0) {
        HASH_DEL(tally->entries, entry);
        free(entry);
    }
}

bool tally_has(const struct tally *tally, const void *address)
{
    return find(tally, address) != NULL;
}

void tally_clear(struct tally *tally)
{
    struct tally_entry *entry = tally->entries;
    HASH_CLEAR(hh, tally->entries);
    while (entry) {
        struct tally_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}

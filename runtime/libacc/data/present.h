/* The present table: which host memory has a copy on a device, and where. Callers hold the device's data lock, unless
 * a function says otherwise. */
#ifndef LIBACC_DATA_PRESENT_H
#define LIBACC_DATA_PRESENT_H

#include "runtime/libacc/base/ranges.h"
#include "runtime/libacc/data/tally.h"
#include "runtime/libacc/queue/queue.h"

#include <pthread.h>
#include <stdatomic.h>

/* A pointer inside a mapping whose device copy has been set (section 2.6.8). */
struct attachment {
    void **pointer; /* its host address */
    void *value;    /* what the device's copy holds */
    size_t count;   /* 0 once detached */
};

struct mapping {
    struct range host, device;
    struct range allocation; /* empty if the memory is the user's, from acc_map_data */
    size_t counts[COUNTER_KINDS];

    struct attachment *attachments; /* in order of address */
    size_t attachment_count, attachment_capacity;

    queue_mask users;      /* queues that may have work that uses it */
    bool holds_rows;       /* it is several rows of one `T **` section, which lay end to end */
    bool is_implicit;      /* no clause asked for it */
    bool is_ending;        /* both counts are zero, and the directive in progress will remove it */
    uint64_t created_turn; /* the table's turn when it was made */
    uint64_t counted_turn; /* and when it was last counted */
    struct alias *alias;
    char *history; /* under -acc=check: see check/history.h; or null */

    /* What made it, for messages. The strings are copies, since a mapping may outlive its module. */
    struct accc_site site;
    const char *name;
};

struct present_table {
    pthread_rwlock_t shape_lock; /* also held while the next two change, for readers without the data lock */
    struct range_set by_host, by_device;
    /* By host address, mappings to which a pointer in managed memory should have been attached. That pointer is the
     * host's too, so it cannot be. */
    struct range_set stranded;
    struct alias *aliases;
    atomic_size_t count;
    uint64_t turn; /* advances so that a directive can tell what it has already seen */
};

/* The host range must be absent. Both counts start at zero. */
struct mapping *present_add(struct present_table *table, struct range host, void *device, const char *name,
                            const struct accc_site *site);
/* Frees the mapping, but not its device memory. */
void present_remove(struct present_table *table, struct mapping *mapping);
void present_clear(struct present_table *table);

/* Lets a mapping of `p[lower:n]` be found by `p`, which lies outside it. */
void present_add_alias(struct present_table *table, struct mapping *mapping, const void *base);

/* A mapping that overlaps these bytes, or null. */
struct mapping *present_find(const struct present_table *table, const void *host, size_t bytes);
/* The mapping that a pointer is meant for: the one that it points into, or else the one that has it as an alias. */
struct mapping *present_find_target(const struct present_table *table, const void *pointer);
struct mapping *present_find_by_device(const struct present_table *table, const void *device);

/* These two need no lock. The first gives null for an absent address. */
void *present_translate(struct present_table *table, const void *host);
static inline bool present_is_empty(const struct present_table *table)
{
    /* Relaxed: it need only cover mappings that happened before this call, and the table is read under locks. */
    return atomic_load_explicit(&table->count, memory_order_relaxed) == 0;
}

/* `host` may lie outside the mapping, and keeps its distance from it. */
static inline char *mapping_translate(const struct mapping *mapping, const void *host)
{
    return (char *)((uintptr_t)mapping->device.start + ((uintptr_t)host - (uintptr_t)mapping->host.start));
}

/* ---- Errors ---- */

_Noreturn void present_fail_absent(const struct accc_site *site, const char *name, struct range range);
/* "'NAME' at RANGE IS_WHAT", and then what the mapping is and where it was made. */
_Noreturn void present_fail_collision(const struct accc_site *site, const char *name, struct range range,
                                      const struct mapping *mapping, bool is_partial);

#endif

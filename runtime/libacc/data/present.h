/* The present table: which host memory has a copy on a device, and where. Callers hold the device's data lock, unless
 * a function says otherwise. */
#ifndef LIBACC_DATA_PRESENT_H
#define LIBACC_DATA_PRESENT_H

#include "runtime/libacc/base/ranges.h"
#include "runtime/libacc/data/tally.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/queue.h"

#include <pthread.h>
#include <stdatomic.h>

/* A pointer inside a mapping whose device copy has been set (section 2.6.8). */
struct attachment {
    void **pointer;     /* its host address */
    const void *base;   /* what the host's copy held */
    void *value;        /* what the device's copy holds */
    const char *target; /* the device address at which the target's mapping starts, or null */
    size_t count;       /* 0 once detached */
};

/* A pointer from which the indices of a mapped section count. It may lie outside the section. */
struct alias {
    struct mapping *mapping;
    struct alias_set *set;     /* of all with the same pointer */
    struct alias *prev, *next; /* in that set */
    struct alias *sibling;     /* the mapping's next */
    bool is_guess;             /* the pointer only leads into the mapping, and no clause joins the two */
};

enum mapping_origin {
    MAPPING_EXPLICIT,
    MAPPING_IMPLICIT, /* an object, or its absent part, that no clause names */
    MAPPING_INFERRED  /* what one pointer's subscripts reach, which says nothing of the rest of the array */
};

struct mapping {
    struct range host, device;
    struct block *block; /* its device memory; null if that is the user's, from acc_map_data */
    size_t counts[COUNTER_KINDS];

    struct attachment *attachments; /* in order of address */
    size_t attachment_count, attachment_capacity;

    enum mapping_origin origin;
    queue_mask users; /* queues that may have work that uses it */
    bool holds_rows;  /* it is several rows of one `T **` section, which lay end to end */
    bool is_ending;   /* both counts are zero, and the directive in progress will remove it */
    bool is_exposed;  /* the program has been given its device address */
    bool is_target;   /* a pointer on the device has been attached to it */
    bool is_constant; /* the host's copy may be read-only */
    bool must_return; /* all of it is copied out as it ends, whatever the clauses say */
    bool is_recent;   /* the table's `recent` may hold it */
    bool is_reserved; /* for `owner`: the directives of other threads wait while it is */
    pthread_t owner;
    char *snapshot; /* null, or the bytes that it started with: only those that differ are copied out */
    unsigned grain; /* as in struct accc_map, for all the items that write it */

    uint64_t created_turn; /* the table's turn when it was made */
    uint64_t counted_turn; /* and when it was last counted */
    struct alias *aliases;
    char *history; /* under -acc=check: see check/history.h; or null */

    /* What made it, for messages. The strings are copies, since a mapping may outlive its module. */
    struct accc_site site;
    const char *name;
};

enum { PRESENT_RECENT_BITS = 8 };

struct present_table {
    pthread_rwlock_t shape_lock; /* also held while the next two change, for readers without the data lock */
    struct range_set by_host, by_device;
    /* By host address, mappings to which a pointer in managed memory should have been attached. That pointer is the
     * host's too, so it cannot be. */
    struct range_set stranded;
    struct mapping *recent[1 << PRESENT_RECENT_BITS]; /* that present_find_often has found, by a hash of the address */
    struct alias_set *aliases;
    struct alias_set *divided;   /* those that are attached somewhere, and have had several mappings at once */
    size_t farthest_alias;       /* from its mapping, of all that there have been */
    struct block *joint_blocks;  /* those made to hold several mappings */
    struct tally empty_sections; /* the bases of sections of length 0, which kernels may be given but cannot use */
    struct tally shared_scalars; /* in shared memory, those that directives have made present */
    atomic_size_t count;
    uint64_t turn;           /* advances so that a directive can tell what it has already seen */
    uint64_t stored_turn;    /* the turn when a kernel with ACCC_STORES_POINTERS was last launched */
    uint64_t addressed_turn; /* and one with ACCC_STORES_ADDRESSES */
    size_t reserved_count;
    pthread_cond_t is_unreserved;
    atomic_uint launches; /* whose addresses have been translated, and that have not yet reached the device */
};

struct present_table *present_create(void);
/* In a child process, which has only the thread that forked. */
void present_forget_threads(struct present_table *table);

/* The host range must be absent. Both counts start at zero. */
struct mapping *present_add(struct present_table *table, struct range host, void *device, const char *name,
                            const struct accc_site *site);
/* Frees the mapping, but not its device memory. */
void present_remove(struct present_table *table, struct mapping *mapping);

/* Gives it another device address. */
void present_move(struct present_table *table, struct mapping *mapping, void *device);

/* Lets a mapping of `p[lower:n]` be found by `p`. A later name that points into the mapping needs no alias,
 * unless it is to be attached: the same pointer may then lead to other sections too. */
void present_add_alias(struct present_table *table, struct mapping *mapping, const void *base, bool is_attached);
/* Makes a launch gather the mapping with those that have the alias, but does not make it the pointer's target. */
void present_guess_alias(struct present_table *table, struct mapping *mapping, const void *base);
/* The first of the mappings that have that alias, or null. */
const struct alias *present_find_aliases(const struct present_table *table, const void *base);

/* Notes that some pointer on the device has been attached to that alias. True if it has several mappings. */
bool present_note_attached(struct present_table *table, const void *base);
/* Visits each attached alias that has, or has had, several mappings. `visit` must not remove any. */
void present_for_each_divided(const struct present_table *table, void (*visit)(void *context, const void *base),
                              void *context);

void present_reserve(struct present_table *table, struct mapping *mapping);
void present_unreserve(struct present_table *table, struct mapping *mapping);

/* A mapping that overlaps these bytes, or null. */
struct mapping *present_find(const struct present_table *table, const void *host, size_t bytes);
/* The same, for look-ups that every run of a construct repeats. It remembers the answer. */
struct mapping *present_find_often(struct present_table *table, const void *host, size_t bytes);
/* The lowest mapping that overlaps the part of a range beyond `after`, which may be null; or null. */
struct mapping *present_next(const struct present_table *table, struct range range, const struct mapping *after);
#define FOR_EACH_MAPPING(name, table, range)                                  \
    for (struct mapping *name = present_next((table), (range), NULL); (name); \
         (name) = present_next((table), (range), (name)))
/* The mapping that a pointer is most likely meant for: one that has it as an alias, or else the one that it points
 * into. */
struct mapping *present_find_target(const struct present_table *table, const void *pointer);
/* The host's form of a device address, which may lie just past its mapping, or be an alias's. Any other is kept. */
void *present_host_address(const struct present_table *table, void *device);
struct mapping *present_find_by_device(const struct present_table *table, const void *device);
struct mapping *present_overlap_on_device(const struct present_table *table, struct range device);

/* These two need no lock. The first gives null for an address that is absent, or may be present only by chance. */
void *present_translate(struct present_table *table, const void *host);
static inline bool present_is_empty(const struct present_table *table)
{
    /* Relaxed: it need only cover mappings that happened before this call, and the table is read under locks. */
    return atomic_load_explicit(&table->count, memory_order_relaxed) == 0;
}

/* Whether every host address is its own device address. Shared memory has mappings only for acc_map_data and the
 * `capture` modifier. */
static inline bool device_is_transparent(const struct device *device)
{
    return device->shares_memory && present_is_empty(device->present);
}

/* `host` may lie outside the mapping, and keeps its distance from it. */
static inline char *mapping_translate(const struct mapping *mapping, const void *host)
{
    return (char *)((uintptr_t)mapping->device.start + ((uintptr_t)host - (uintptr_t)mapping->host.start));
}

static inline bool mapping_is_implicit(const struct mapping *mapping)
{
    return mapping->origin != MAPPING_EXPLICIT;
}

/* It may run past its array, and so hold other variables by chance. */
static inline bool mapping_may_overhang(const struct mapping *mapping)
{
    return mapping->origin == MAPPING_INFERRED && mapping->snapshot;
}

/* Device code may write to it through a name that has no clause of its own. An object's implicit clause then falls back
 * to `copy` (section 2.6.2). */
static inline void mapping_note_unnamed_use(struct mapping *mapping)
{
    mapping->must_return |= mapping->origin == MAPPING_IMPLICIT && !mapping->is_constant;
}

/* ---- Errors ---- */

_Noreturn void present_fail_absent(const struct accc_site *site, const char *name, struct range range);
/* A pointer with unknown bounds leads into a section that was inferred for another. `lead` goes before the name. */
_Noreturn void present_fail_unbounded(const struct accc_site *site, const char *lead, const char *name,
                                      const struct mapping *mapping);
/* "'NAME' at RANGE IS_WHAT", and then what the mapping is and where it was made. */
_Noreturn void present_fail_collision(const struct accc_site *site, const char *name, struct range range,
                                      const struct mapping *mapping, bool is_partial);

#endif

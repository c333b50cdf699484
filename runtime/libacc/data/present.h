/* The present table records which host memory has a copy on a device, and where that copy is. Each entry is a "mapping"
 * of one contiguous range. Callers hold the device's data lock, unless a function's comment says otherwise. */
#ifndef LIBACC_DATA_PRESENT_H
#define LIBACC_DATA_PRESENT_H

#include "runtime/libacc/base/ranges.h"
#include "runtime/libacc/data/tally.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/queue.h"

#include <pthread.h>
#include <stdatomic.h>

/* An attached pointer: one inside a mapping, whose copy on the device libacc has set (section 2.6.8). */
struct attachment {
    void **pointer;     /* its host address */
    const void *base;   /* what the host's copy held */
    void *value;        /* what the device's copy holds */
    const char *target; /* the device address at which the target's mapping starts, or null */
    size_t count;       /* 0 once detached */
};

/* Records that a mapping was made through a pointer, such as `p` in `p[lower:n]`, so that the mapping can be found by
 * that pointer's value. The pointer may lie outside the mapped section. */
struct alias {
    struct mapping *mapping;
    struct alias_set *set;     /* all the aliases with the same pointer value */
    struct alias *prev, *next; /* in that set */
    struct alias *sibling;     /* the next alias of the same mapping */
    bool is_guess;             /* the pointer merely points into the mapping; no clause connects them */
};

enum mapping_origin {
    MAPPING_EXPLICIT,
    MAPPING_IMPLICIT, /* an object, or its absent part, that no clause names */
    MAPPING_INFERRED  /* the section that one pointer's subscripts reach; its array may be larger */
};

struct mapping {
    struct range host, device;
    struct block *block; /* its device memory; null if the program supplied that with acc_map_data */
    size_t counts[COUNTER_KINDS];

    struct attachment *attachments; /* in order of address */
    size_t attachment_count, attachment_capacity;

    enum mapping_origin origin;
    queue_mask users; /* queues that may have work that uses it */
    bool holds_rows;  /* it consists of several adjacent rows of one `T **` section */
    bool has_targets; /* `enter data` mapped what its pointers lead to with it, as rows or by a deep copy */
    bool is_ending;   /* both counts are zero, and the directive in progress will remove it */
    bool is_exposed;  /* the program has been given its device address */
    bool is_target;   /* a pointer on the device has been attached to it */
    bool is_constant; /* the host's copy may be read-only */
    bool must_return; /* all of it is copied out as it ends, whatever the clauses say */
    bool is_recent;   /* the table's cache `recent` may point to it */
    bool is_reserved; /* while set, directives on threads other than `owner` wait before using it */
    pthread_t owner;
    char *snapshot; /* null, or a copy of its first contents; only bytes that differ are copied out */
    unsigned grain; /* as in struct accc_map, for all the items that write it */

    uint64_t created_turn; /* the table's turn when it was made */
    uint64_t counted_turn; /* the table's turn when an item last counted it */
    struct alias *aliases;
    char *history; /* under -acc=check: see check/history.h; or null */

    /* The place and variable that created it, for messages. The strings are copies, since a mapping may outlive its
     * module. */
    struct accc_site site;
    const char *name;
};

enum { PRESENT_RECENT_BITS = 8 };

struct present_table {
    /* Write-locked while the two sets below change, so that they can be read without the data lock. */
    pthread_rwlock_t shape_lock;
    struct range_set by_host, by_device;
    /* The host ranges of mappings to which a pointer in managed memory should have been attached. Such a pointer cannot
     * be attached, because the host uses the same copy of it. */
    struct range_set stranded;
    /* The cache of present_find_often, indexed by a hash of the address. */
    struct mapping *recent[1 << PRESENT_RECENT_BITS];
    struct alias_set *aliases;
    /* The alias sets whose pointer is attached, and that have had several mappings at once. */
    struct alias_set *divided;
    size_t farthest_alias;       /* the greatest distance so far between an alias and its mapping */
    struct block *joint_blocks;  /* the blocks that hold several mappings: see blocks.h */
    struct tally empty_sections; /* the bases of sections of length 0, which kernels may be given but cannot use */
    struct tally shared_scalars; /* in shared memory, the scalars that directives have made present */
    atomic_size_t count;
    uint64_t turn;           /* a counter that directives advance, to tell which mappings they have already handled */
    uint64_t stored_turn;    /* the turn when a kernel with ACCC_STORES_POINTERS was last launched */
    uint64_t addressed_turn; /* the same for ACCC_STORES_ADDRESSES */
    size_t reserved_count;
    pthread_cond_t is_unreserved;
    atomic_uint launches; /* how many have had their addresses translated, but have not yet been submitted */
};

struct present_table *present_create(void);
/* Resets the locks in the child after fork, where only the forking thread exists. */
void present_forget_threads(struct present_table *table);

/* The host range must be absent. Both counts start at zero. */
struct mapping *present_add(struct present_table *table, struct range host, void *device, const char *name,
                            const struct accc_site *site);
/* Frees the mapping, but not its device memory. */
void present_remove(struct present_table *table, struct mapping *mapping);

/* Changes a mapping's device address. It copies no data. */
void present_move(struct present_table *table, struct mapping *mapping, void *device);

/* Lets a mapping of `p[lower:n]` be found by `p`, which is `base`. If the mapping already has an alias and `base`
 * points inside it, no new alias is needed. The exception is a pointer that is to be attached, since it may be the base
 * of other sections too. */
void present_add_alias(struct present_table *table, struct mapping *mapping, const void *base, bool is_attached);
/* Adds a weaker alias. A launch gathers this mapping together with the others that have the alias (launch/gather.h),
 * but present_find_target ignores it. */
void present_guess_alias(struct present_table *table, struct mapping *mapping, const void *base);
/* The list of aliases whose pointer value is `base`, or null. */
const struct alias *present_find_aliases(const struct present_table *table, const void *base);

/* Records that a pointer whose host value is `base` has been attached. Returns true if several mappings have that
 * alias. */
bool present_note_attached(struct present_table *table, const void *base);
/* Visits each alias that is attached and has, or once had, several mappings. `visit` must not remove any alias. */
void present_for_each_divided(const struct present_table *table, void (*visit)(void *context, const void *base),
                              void *context);

void present_reserve(struct present_table *table, struct mapping *mapping);
void present_unreserve(struct present_table *table, struct mapping *mapping);

/* A mapping that overlaps these bytes, or null. */
struct mapping *present_find(const struct present_table *table, const void *host, size_t bytes);
/* Like present_find, but caches the answer. It is for look-ups that are repeated every time a construct runs. */
struct mapping *present_find_often(struct present_table *table, const void *host, size_t bytes);
/* Steps through the mappings that overlap a range, in order of address. Returns the first if `after` is null, else the
 * one following `after`, and null at the end. */
struct mapping *present_next(const struct present_table *table, struct range range, const struct mapping *after);
#define FOR_EACH_MAPPING(name, table, range)                                  \
    for (struct mapping *name = present_next((table), (range), NULL); (name); \
         (name) = present_next((table), (range), (name)))
/* The mapping that a pointer most likely refers to: one that has the pointer as an alias, or else the one that it
 * points into. */
struct mapping *present_find_target(const struct present_table *table, const void *pointer);
/* Translates a device address back to the host. The address may be inside a mapping, just past its end, or the
 * translation of an alias. Any other address is returned unchanged. */
void *present_host_address(const struct present_table *table, void *device);
struct mapping *present_find_by_device(const struct present_table *table, const void *device);
struct mapping *present_overlap_on_device(const struct present_table *table, struct range device);

/* These two do not need the data lock. present_translate returns null if the address is absent, or if its mapping may
 * cover it only by accident (see mapping_may_overhang). */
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

/* The device address for `host`. `host` may lie outside the mapping, and the result is then the same distance outside
 * the device's copy. */
static inline char *mapping_translate(const struct mapping *mapping, const void *host)
{
    return (char *)((uintptr_t)mapping->device.start + ((uintptr_t)host - (uintptr_t)mapping->host.start));
}

static inline bool mapping_is_implicit(const struct mapping *mapping)
{
    return mapping->origin != MAPPING_EXPLICIT;
}

/* Whether the mapping comes from inferred bounds that may run past the array, and so may cover other variables by
 * accident. */
static inline bool mapping_may_overhang(const struct mapping *mapping)
{
    return mapping->origin == MAPPING_INFERRED && mapping->snapshot;
}

/* Records that device code may write to the mapping through a name that has no clause of its own. If the mapping is an
 * implicit object, it is then treated as `copy` (section 2.6.2). */
static inline void mapping_note_unnamed_use(struct mapping *mapping)
{
    mapping->must_return |= mapping->origin == MAPPING_IMPLICIT && !mapping->is_constant;
}

/* ---- Errors ---- */

_Noreturn void present_fail_absent(const struct accc_site *site, const char *name, struct range range);
/* Reports that a pointer with unknown bounds points into a section that was inferred for another pointer. `lead` is
 * text to print before the name. */
_Noreturn void present_fail_unbounded(const struct accc_site *site, const char *lead, const char *name,
                                      const struct mapping *mapping);
/* Reports that a range is already present, or partly present. The message also describes the mapping that it overlaps,
 * and says where that was created. */
_Noreturn void present_fail_collision(const struct accc_site *site, const char *name, struct range range,
                                      const struct mapping *mapping, bool is_partial);

#endif

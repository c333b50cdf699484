/* A set of address ranges that do not overlap, with logarithmic operations: the C library's balanced tree. A range is
 * part of the object that it describes. The set takes no lock. */
#ifndef LIBACC_BASE_RANGES_H
#define LIBACC_BASE_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
    char *start;
    size_t bytes; /* at least 1 */
};

/* Starts zeroed. */
struct range_set {
    void *root;
};

/* False, and no change, if it overlaps a member. */
bool range_set_add(struct range_set *set, struct range *range);
/* Does nothing unless that very range is a member. */
void range_set_remove(struct range_set *set, const struct range *range);
/* A member that overlaps these bytes, or null. No bytes count as one. */
struct range *range_set_find(const struct range_set *set, const void *start, size_t bytes);
/* The lowest member that overlaps a range, or null. An empty range has none. */
struct range *range_set_first(const struct range_set *set, struct range range);
/* Any member, or null. */
struct range *range_set_any(const struct range_set *set);

static inline uintptr_t range_end(struct range range)
{
    return (uintptr_t)range.start + range.bytes;
}

static inline bool range_contains(struct range range, const void *start, size_t bytes)
{
    uintptr_t offset = (uintptr_t)start - (uintptr_t)range.start;
    return offset < range.bytes && bytes <= range.bytes - offset;
}

/* From `begin` up to `end`; empty if they cross. */
static inline struct range range_between(uintptr_t begin, uintptr_t end)
{
    return (struct range){(char *)begin, begin < end ? end - begin : 0};
}

/* The bytes that two ranges share, which may be none. */
struct range range_overlap(struct range a, struct range b);
/* The least range that holds both. An empty one adds nothing. */
struct range range_hull(struct range a, struct range b);

/* Whether the process has every page of it. */
bool range_is_mapped(struct range range);

/* "[0x1000, 0x1400) (1024 bytes)", for messages. */
struct range_text {
    char text[96];
};
struct range_text range_text(struct range range);

#endif

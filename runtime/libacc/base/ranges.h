/* Address ranges, and sets of ranges that do not overlap. A set is the C library's balanced tree (tsearch), so
 * operations take logarithmic time. It stores pointers to ranges, each of which is embedded in the object that it
 * describes. A set has no lock of its own. */
#ifndef LIBACC_BASE_RANGES_H
#define LIBACC_BASE_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range {
    char *start;
    size_t bytes; /* at least 1 for a member of a set */
};

/* Starts zeroed. */
struct range_set {
    void *root;
};

/* Returns false, and leaves the set unchanged, if the range overlaps a member. */
bool range_set_add(struct range_set *set, struct range *range);
/* Removes a member. `range` must be the pointer that was added; otherwise nothing happens. */
void range_set_remove(struct range_set *set, const struct range *range);
/* A member that overlaps these bytes, or null. A length of 0 is treated as 1. */
struct range *range_set_find(const struct range_set *set, const void *start, size_t bytes);
/* The member with the lowest address that overlaps a range, or null. An empty range overlaps nothing. */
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

/* The range from `begin` up to `end`. It is empty if `end` is not above `begin`. */
static inline struct range range_between(uintptr_t begin, uintptr_t end)
{
    return (struct range){(char *)begin, begin < end ? end - begin : 0};
}

/* The bytes that two ranges share, which may be none. */
struct range range_overlap(struct range a, struct range b);
/* The smallest range that contains both. An empty range is ignored. */
struct range range_hull(struct range a, struct range b);

/* Whether every page of the range is mapped in the process's address space. */
bool range_is_mapped(struct range range);

/* "[0x1000, 0x1400) (1024 bytes)", for messages. */
struct range_text {
    char text[96];
};
struct range_text range_text(struct range range);

#endif

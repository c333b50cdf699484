/* Implements sets of ranges with tsearch. Ranges that overlap compare equal, so searching for any range finds a member
 * that overlaps it. */
#include "runtime/libacc/base/ranges.h"

#include "runtime/libacc/base/error.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static int compare(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    if (a_start < b_start)
        return b_start - a_start >= a->bytes ? -1 : 0;
    return a_start - b_start >= b->bytes ? 1 : 0;
}

bool range_set_add(struct range_set *set, struct range *range)
{
    struct range **node = tsearch(range, &set->root, compare);
    if (!node)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "no host memory is left for the table of device data");
    return *node == range;
}

struct range *range_set_find(const struct range_set *set, const void *start, size_t bytes)
{
    struct range key = {(char *)start, bytes ? bytes : 1};
    struct range **node = tfind(&key, &set->root, compare);
    return node ? *node : NULL;
}

struct range *range_set_first(const struct range_set *set, struct range range)
{
    struct range *first = NULL;
    for (struct range *found; range.bytes > 0 && (found = range_set_find(set, range.start, range.bytes));) {
        first = found;
        range = range_between((uintptr_t)range.start, (uintptr_t)found->start);
    }
    return first;
}

struct range *range_set_any(const struct range_set *set)
{
    return range_set_find(set, NULL, SIZE_MAX);
}

void range_set_remove(struct range_set *set, const struct range *range)
{
    if (range_set_find(set, range->start, range->bytes) == range)
        tdelete(range, &set->root, compare);
}

struct range range_overlap(struct range a, struct range b)
{
    return range_between((uintptr_t)a.start > (uintptr_t)b.start ? (uintptr_t)a.start : (uintptr_t)b.start,
                         range_end(a) < range_end(b) ? range_end(a) : range_end(b));
}

struct range range_hull(struct range a, struct range b)
{
    if (a.bytes == 0 || b.bytes == 0)
        return b.bytes ? b : a;
    return range_between((uintptr_t)a.start < (uintptr_t)b.start ? (uintptr_t)a.start : (uintptr_t)b.start,
                         range_end(a) > range_end(b) ? range_end(a) : range_end(b));
}

/* With MS_ASYNC, msync does nothing but fail for pages that are not mapped. */
bool range_is_mapped(struct range range)
{
    size_t lead = (uintptr_t)range.start % (size_t)sysconf(_SC_PAGESIZE);
    return msync(range.start - lead, lead + range.bytes, MS_ASYNC) == 0;
}

struct range_text range_text(struct range range)
{
    struct range_text result;
    snprintf(result.text, sizeof result.text, "[0x%" PRIxPTR ", 0x%" PRIxPTR ") (%zu byte%s)", (uintptr_t)range.start,
             range_end(range), range.bytes, range.bytes == 1 ? "" : "s");
    return result;
}

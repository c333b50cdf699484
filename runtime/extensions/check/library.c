/* Replacements for C library functions, which references call. Those that use memory work on the shadow copy, and none
 * of them changes the program's state. */
#include "accc_check.h"
#include "openacc.h"
#include "runtime/extensions/check/access.h"
#include "runtime/extensions/check/bounds.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>
#include <string.h>

/* ---- string.h ---- */

/* Whether the reference has not written the chunk at this address. Only such bytes are compared exactly after a copy:
 * computed ones may be part of a rounded number, or a struct's padding. */
static bool is_as_fetched(const void *address)
{
    struct area *area = shadow_find_on_device(&run.shadow, address);
    return area && !shadow_chunk(&run.shadow, area, address)->writes;
}

void *accc_check_memmove(struct accc_check_access *to_access, void *to, struct accc_check_access *from_access,
                         const void *from, unsigned long bytes)
{
    char block[256];
    bool goes_down = (uintptr_t)to - (uintptr_t)from < bytes;
    for (size_t done = 0, step; done < bytes; done += step) {
        step = bytes - done < sizeof block ? bytes - done : sizeof block;
        long offset = (long)(goes_down ? bytes - done - step : done);
        access_load_bytes(from_access, from, offset, block, step);
        bool is_exact =
            is_as_fetched((const char *)from + offset) && is_as_fetched((const char *)from + offset + step - 1);
        access_store_bytes(to_access, to, offset, block, step, is_exact ? ACCC_CHECK_UNSIGNED : ACCC_CHECK_OPAQUE);
    }
    return to;
}

void *accc_check_memset(struct accc_check_access *access, void *to, int byte, unsigned long bytes)
{
    char block[256];
    memset(block, byte, sizeof block);
    for (size_t done = 0; done < bytes; done += sizeof block)
        access_store_bytes(access, to, (long)done, block, bytes - done < sizeof block ? bytes - done : sizeof block,
                           ACCC_CHECK_UNSIGNED);
    return to;
}

static unsigned char byte_at(struct accc_check_access *access, const void *start, size_t offset)
{
    unsigned char byte;
    access_load_bytes(access, start, (long)offset, &byte, 1);
    return byte;
}

static int compare(struct accc_check_access *left_access, const void *left, struct accc_check_access *right_access,
                   const void *right, size_t limit, bool ends_at_zero)
{
    for (size_t i = 0; i < limit; i++) {
        int first = byte_at(left_access, left, i), second = byte_at(right_access, right, i);
        if (first != second || (ends_at_zero && !first))
            return first - second;
    }
    return 0;
}

int accc_check_memcmp(struct accc_check_access *left_access, const void *left, struct accc_check_access *right_access,
                      const void *right, unsigned long bytes)
{
    return compare(left_access, left, right_access, right, bytes, false);
}

int accc_check_strncmp(struct accc_check_access *left_access, const char *left, struct accc_check_access *right_access,
                       const char *right, unsigned long limit)
{
    return compare(left_access, left, right_access, right, limit, true);
}

unsigned long accc_check_strnlen(struct accc_check_access *access, const char *string, unsigned long limit)
{
    size_t length = 0;
    while (length < limit && byte_at(access, string, length))
        length++;
    return length;
}

char *accc_check_strcpy(struct accc_check_access *to_access, char *to, struct accc_check_access *from_access,
                        const char *from)
{
    return accc_check_memmove(to_access, to, from_access, from, accc_check_strnlen(from_access, from, SIZE_MAX) + 1);
}

/* ---- stdlib.h ---- */

static void *allocate(size_t bytes, int filling)
{
    bounds_allow_heap();
    /* Allocate whole pages, so that the block shares no page with the program's own heap, which is shadowed by
     * pages. */
    struct range range = {NULL, bytes ? bytes : 1};
    if (bytes < SIZE_MAX - PAGE_BYTES)
        range.start = aligned_alloc(PAGE_BYTES, memory_round_up(range.bytes, PAGE_BYTES));
    /* A device's heap is small, so the kernel's allocation may fail where this one succeeds. */
    run.is_unordered |= !range.start || !device_is_immediate(run.shadow.device);
    if (!range.start)
        return NULL;
    memset(range.start, filling, range.bytes);
    accc_check_declare(range.start, range.bytes);
    ((struct area *)range_set_find(&run.shadow.set, range.start, 1))->kind = AREA_HEAP;
    return range.start;
}

void *accc_check_malloc(unsigned long bytes)
{
    return allocate(bytes, ACCC_CHECK_UNSET);
}

void *accc_check_calloc(unsigned long count, unsigned long bytes)
{
    size_t total;
    return __builtin_mul_overflow(count, bytes, &total) ? NULL : allocate(total, 0);
}

/* The area of a block that this run of the reference allocated. Null for a block from another kernel. */
static struct area *own_block(const void *address)
{
    struct area *area = (struct area *)range_set_find(&run.shadow.set, address, 1);
    return area && area->kind == AREA_HEAP && area->range.start == address ? area : NULL;
}

void *accc_check_realloc(struct accc_check_access *access, void *old, unsigned long bytes)
{
    struct area *area = own_block(old);
    if (old && !area)
        accc_check_give_up(access->file, access->line, "reallocates memory that it did not allocate");
    void *new = accc_check_malloc(bytes);
    if (new && old) {
        memcpy(new, old, bytes < area->range.bytes ? bytes : area->range.bytes);
        shadow_remove(&run.shadow, area);
    }
    return new;
}

void accc_check_free(void *address)
{
    struct area *area = own_block(address);
    if (area)
        shadow_remove(&run.shadow, area);
}

/* Knuth's linear congruential generator, whose high bits are the good ones. */
long accc_check_lrand48(void)
{
    run.is_unordered = true;
    run.random = run.random * 6364136223846793005U + 1442695040888963407U;
    return (long)(run.random >> 33);
}

double accc_check_drand48(void)
{
    return (double)accc_check_lrand48() / (1UL << 31);
}

/* ---- openacc.h ---- */

int accc_check_on_device(int type)
{
    const struct device *device = run.shadow.device;
    if (type == acc_device_none)
        return false;
    if (type == acc_device_host || type == acc_device_not_host)
        return device_is_immediate(device) == (type == acc_device_host);
    return type == (int)device->type || type == (int)device->description->vendor_type;
}

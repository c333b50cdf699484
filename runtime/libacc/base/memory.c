/* Allocates host memory. It all comes from the C library's allocator, so that sanitizers and debuggers can track it. */
#include "runtime/libacc/base/memory.h"

#include "runtime/libacc/base/error.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { FIRST_CAPACITY = 8 };

static void *checked(void *memory, size_t bytes)
{
    if (!memory)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes of host memory", bytes);
    return memory;
}

static void *try_aligned(size_t bytes, size_t alignment)
{
    void *memory;
    if (alignment < sizeof(void *))
        alignment = sizeof(void *);
    return posix_memalign(&memory, alignment, bytes ? bytes : 1) == 0 ? memory : NULL;
}

void *memory_allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1), count * size);
}

void *memory_allocate_aligned(size_t bytes, size_t alignment)
{
    return memset(checked(try_aligned(bytes, alignment), bytes), 0, bytes);
}

void *memory_copy(const void *source, size_t bytes)
{
    void *copy = checked(malloc(bytes ? bytes : 1), bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

void *memory_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
    return checked(reallocarray(items, *capacity, size), *capacity * size);
}

void memory_prefer_huge_pages(void *start, size_t bytes)
{
    uintptr_t begin = memory_round_up((uintptr_t)start, MEMORY_HUGE_PAGE);
    uintptr_t end = ((uintptr_t)start + bytes) / MEMORY_HUGE_PAGE * MEMORY_HUGE_PAGE;
    int users_errno = errno;
    if (begin < end)
        madvise((void *)begin, end - begin, MADV_HUGEPAGE);
    errno = users_errno;
}

void *memory_try_bulk(size_t bytes)
{
    if (bytes < MEMORY_LEAST_HUGE)
        return try_aligned(bytes, CACHE_LINE);
    void *memory = try_aligned(bytes, MEMORY_HUGE_PAGE);
    if (memory)
        memory_prefer_huge_pages(memory, bytes);
    return memory;
}

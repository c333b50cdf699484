/* Makes the program's malloc and its relatives allocate managed memory. The linker's --wrap option sends the program's
 * own calls here. Shared libraries still use the C library's allocator, so the OpenCL driver, stdio and MPI never keep
 * their own data in memory that can fault. Either side may free or resize the other's blocks. driver/steps/link.c lists
 * the wrapped names. */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

#include <errno.h>
#include <malloc.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WRAPPER __attribute__((visibility("hidden")))

static void *allocate(size_t bytes, size_t alignment, bool is_zeroed)
{
    size_t rounded = alignof(max_align_t);
    while (rounded < alignment && rounded <= SIZE_MAX / 4)
        rounded *= 2;
    void *block = accc_managed_allocate(bytes, rounded, is_zeroed);
    if (!block)
        errno = ENOMEM;
    return block;
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

static size_t usable_bytes(void *block)
{
    static _Atomic(void *) next;
    return accc_managed_contains(block) ? accc_managed_usable_bytes(block)
                                        : ((size_t (*)(void *))next_definition(&next, "malloc_usable_size"))(block);
}

/* Looking up the C library's free with dlsym may itself free the text of an earlier error. That nested call leaks its
 * block instead of recursing. */
static void release(void *block)
{
    static _Atomic(void *) next;
    static _Thread_local volatile bool is_looking;
    if (accc_managed_contains(block)) {
        accc_managed_free(block);
    } else if (block && !is_looking) {
        is_looking = true;
        void (*function)(void *) = next_definition(&next, "free");
        is_looking = false;
        function(block);
    }
}

/* The result is in managed memory, even if the old block was not. */
static void *resize(void *block, size_t bytes)
{
    size_t old_bytes = block ? usable_bytes(block) : 0;
    if (block && bytes == 0) {
        release(block);
        return NULL;
    }
    if (accc_managed_contains(block) && bytes <= old_bytes && bytes >= old_bytes / 2)
        return block;
    /* Allocate extra room, so that an array that grows in small steps is not copied at every step. */
    bool is_creeping = bytes > old_bytes && bytes - old_bytes < old_bytes / 4;
    void *moved = is_creeping ? allocate(old_bytes + old_bytes / 4, 0, false) : NULL;
    if (!moved && !(moved = allocate(bytes, 0, false)))
        return NULL;
    if (block)
        memcpy(moved, block, bytes < old_bytes ? bytes : old_bytes);
    release(block);
    return moved;
}

/* ---- For every library in the process ---- */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
COMMON_INTERPOSER void free(void *block)
{
    release(block);
}

COMMON_INTERPOSER void *realloc(void *block, size_t bytes)
{
    static _Atomic(void *) next;
    return accc_managed_contains(block) ? resize(block, bytes)
                                        : ((void *(*)(void *, size_t))next_definition(&next, "realloc"))(block, bytes);
}

COMMON_INTERPOSER size_t malloc_usable_size(void *block)
{
    return usable_bytes(block);
}

/* Puts a copy of a managed string in the environment. A driver's threads read the environment, and if they faulted they
 * would wait for their own device. */
INTERPOSER int putenv(char *setting)
{
    if (!accc_managed_contains(setting))
        return NEXT(putenv)(setting);
    size_t bytes = strlen(setting) + 1;
    char *copy = accc_stage_allocate(bytes);
    return copy ? NEXT(putenv)(memcpy(copy, setting, bytes)) : -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* ---- For the program's own objects ---- */

WRAPPER void *__wrap_malloc(size_t bytes)
{
    return allocate(bytes, 0, false);
}

WRAPPER void *__wrap_calloc(size_t count, size_t size)
{
    return allocate(product(count, size), 0, true);
}

WRAPPER void *__wrap_realloc(void *block, size_t bytes)
{
    return resize(block, bytes);
}

WRAPPER void *__wrap_reallocarray(void *block, size_t count, size_t size)
{
    return resize(block, product(count, size));
}

WRAPPER void __wrap_free(void *block)
{
    release(block);
}

WRAPPER void *__wrap_aligned_alloc(size_t alignment, size_t bytes)
{
    return allocate(bytes, alignment, false);
}

WRAPPER void *__wrap_memalign(size_t alignment, size_t bytes)
{
    return allocate(bytes, alignment, false);
}

WRAPPER void *__wrap_valloc(size_t bytes)
{
    return allocate(bytes, (size_t)sysconf(_SC_PAGESIZE), false);
}

WRAPPER int __wrap_posix_memalign(void **result, size_t alignment, size_t bytes)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    void *block = allocate(bytes, alignment, false);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

WRAPPER char *__wrap_strndup(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = allocate(length + 1, 0, true);
    return copy ? memcpy(copy, text, length) : NULL;
}

WRAPPER char *__wrap_strdup(const char *text)
{
    return __wrap_strndup(text, strlen(text));
}

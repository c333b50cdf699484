/* The arena is a chain of zeroed blocks; a request too large for the usual block gets one of its own. */
#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The fuzzers set it to 0, so that AddressSanitizer sees the end of every allocation. */
#ifndef ARENA_BLOCK_BYTES
#define ARENA_BLOCK_BYTES (256 * 1024)
#endif

struct block {
    struct block *previous;
    size_t used, capacity;
    max_align_t data[];
};

struct arena {
    struct block *newest;
};

static _Noreturn void out_of_memory(void)
{
    fputs("accc: error: out of memory\n", stderr);
    exit(1);
}

static void *allocate_zeroed(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        out_of_memory();
    return memory;
}

struct arena *arena_create(void)
{
    return allocate_zeroed(sizeof(struct arena));
}

void arena_destroy(struct arena *arena)
{
    while (arena->newest) {
        struct block *block = arena->newest;
        arena->newest = block->previous;
        free(block);
    }
    free(arena);
}

void *arena_allocate(struct arena *arena, size_t bytes)
{
    if (bytes > PTRDIFF_MAX)
        out_of_memory();
    struct block *block = arena->newest;
    if (!block || block->used + bytes > block->capacity) {
        size_t capacity = bytes > ARENA_BLOCK_BYTES ? bytes : ARENA_BLOCK_BYTES;
        block = allocate_zeroed(sizeof *block + capacity);
        block->capacity = capacity;
        block->previous = arena->newest;
        arena->newest = block;
    }
    char *memory = (char *)block->data + block->used;
    block->used += (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    return memory;
}

void *arena_copy(struct arena *arena, const void *source, size_t bytes)
{
    return memcpy(arena_allocate(arena, bytes), source, bytes);
}

char *arena_substring(struct arena *arena, const char *begin, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1), begin, length);
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
{
    enum { USUAL_BYTES = 1024 };
    char usual[USUAL_BYTES];
    va_list again;
    va_copy(again, arguments);
    size_t bytes = (size_t)vsnprintf(usual, sizeof usual, format, again) + 1;
    va_end(again);
    if (bytes <= sizeof usual)
        return arena_copy(arena, usual, bytes);
    char *result = arena_allocate(arena, bytes);
    vsnprintf(result, bytes, format, arguments);
    return result;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *result = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return result;
}

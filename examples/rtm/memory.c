// Allocation that cannot return null.
#include "memory.h"

#include "message.h"

#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 128 };

void *memory_allocate(size_t count, size_t item_size, const char *purpose)
{
    void *block = NULL;
    if (count < SIZE_MAX / 2 / item_size)
        block = aligned_alloc(ALIGNMENT, (count * item_size / ALIGNMENT + 1) * ALIGNMENT);
    if (!block)
        message_fail("not enough memory for %s (%.1f GB)", purpose, (double)count * (double)item_size / 1e9);
    return block;
}

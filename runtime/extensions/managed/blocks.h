/* The managed heap's malloc and free. Any thread may call them. */
#ifndef EXTENSIONS_MANAGED_BLOCKS_H
#define EXTENSIONS_MANAGED_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>

/* `alignment` is a power of two. Null when memory has run out. */
void *blocks_allocate(size_t bytes, size_t alignment, bool is_zeroed);

/* For both of these, it is an error if `block` is not a block in use. */
void blocks_free(void *block);
size_t blocks_usable_bytes(const void *block);

/* Whether it is the address of a block in use. */
bool blocks_is_start(const void *address);

#endif

/* Includes uthash, set up for hash tables whose key is an address. */
#ifndef LIBACC_BASE_HASH_H
#define LIBACC_BASE_HASH_H

#include "runtime/libacc/base/error.h"

#include <stdint.h>
#include <string.h>

static inline unsigned hash_address(const void *key)
{
    uintptr_t address;
    memcpy(&address, key, sizeof address);
    uint64_t mixed = address * UINT64_C(0x9E3779B97F4A7C15);
    return (unsigned)((mixed ^ mixed >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

#define HASH_FUNCTION(key, length, hash) ((hash) = hash_address(key))
#define uthash_fatal(message) error_fatal(NULL, ERROR_OUT_OF_MEMORY, "no host memory is left for a table")
#include <uthash.h>

#endif

/* A cache on disk of compiled device programs. It only saves time, so a failure to read or write is not an error and
 * counts as a miss. Any number of threads and processes may share it. */
#ifndef LIBACC_DRIVERS_CACHE_H
#define LIBACC_DRIVERS_CACHE_H

#include <stdbool.h>
#include <stddef.h>

/* The cache's folder, or null for no cache. `by_default` says whether to use a cache when ACC_OPENCL_CACHE is unset.
 * The caller frees the result. */
char *cache_folder(bool by_default);

/* Returns the stored binary, which the caller frees, or null. `key` must contain everything that the binary depends
 * on. */
unsigned char *cache_load(const char *folder, const char *key, size_t *bytes);
/* Whether cache_load is likely to succeed. It only checks that the file can be opened. */
bool cache_has(const char *folder, const char *key);
void cache_store(const char *folder, const char *key, const unsigned char *binary, size_t bytes);

#endif

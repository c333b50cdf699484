/* Built programs on disk. The cache only saves time, so every failure reads as a miss and none is reported. Any number
 * of threads and processes may share it. */
#ifndef LIBACC_DRIVERS_CACHE_H
#define LIBACC_DRIVERS_CACHE_H

#include <stdbool.h>
#include <stddef.h>

/* The folder to use, or null for none. `by_default` is whether to use one unasked. Released with free(). */
char *cache_folder(bool by_default);

/* `key` is everything that the binary depends on. The result is null or released with free(). */
unsigned char *cache_load(const char *folder, const char *key, size_t *bytes);
/* Whether a load is likely to succeed. It reads nothing. */
bool cache_has(const char *folder, const char *key);
void cache_store(const char *folder, const char *key, const unsigned char *binary, size_t bytes);

#endif

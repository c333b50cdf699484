/* Loads and stores of a reference, for the library functions that make them by the byte. */
#ifndef EXTENSIONS_CHECK_ACCESS_H
#define EXTENSIONS_CHECK_ACCESS_H

#include "runtime/extensions/check/run.h"

/* `offset` bytes past `origin`. */
void access_load_bytes(struct accc_check_access *access, const void *origin, long offset, void *value, size_t bytes);
void access_store_bytes(struct accc_check_access *access, const void *origin, long offset, const void *value,
                        size_t bytes, unsigned kind);

#endif

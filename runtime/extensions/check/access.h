/* Checked loads and stores of plain bytes, for the replacements of library functions such as memcpy. */
#ifndef EXTENSIONS_CHECK_ACCESS_H
#define EXTENSIONS_CHECK_ACCESS_H

#include "runtime/extensions/check/run.h"

/* Both access the memory `offset` bytes past `origin`. */
void access_load_bytes(struct accc_check_access *access, const void *origin, long offset, void *value, size_t bytes);
void access_store_bytes(struct accc_check_access *access, const void *origin, long offset, const void *value,
                        size_t bytes, unsigned kind);

#endif

/* Helpers that the built-in profiling tools share. These tools work as an outside tool would, and use libacc only
 * through its public headers. */
#ifndef EXTENSIONS_TOOLS_COMMON_H
#define EXTENSIONS_TOOLS_COMMON_H

#include "accc_prof.h"

#include <stdbool.h>

enum { NANOSECONDS = 1000000000 };

extern const struct accc_prof *tools_extension;

/* Guards all that the tools' threads share. No other lock is taken under it. */
void tools_lock(void);
void tools_unlock(void);
bool tools_have_lock(void);

_Noreturn void tools_fail(acc_error_t code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Running out of memory is fatal. tools_allocate gives zeroed memory, and tools_grow makes room for one more item after
 * the first `count`. */
void *tools_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *tools_copy(const void *source, size_t bytes) __attribute__((returns_nonnull));
void *tools_grow(void *items, size_t count, size_t *capacity, size_t size) __attribute__((returns_nonnull));
/* Returns its argument, or reports that memory has run out if it is null. */
void *tools_require(void *memory) __attribute__((returns_nonnull));

const char *tools_verb(enum accc_work work);

#endif

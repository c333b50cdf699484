/* What the tools share. They stand where an outside tool would, and know libacc only through its public headers. */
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

/* Running out of memory is fatal. The first gives zeros, and the last room for one more than `count` items. */
void *tools_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *tools_copy(const void *source, size_t bytes) __attribute__((returns_nonnull));
void *tools_grow(void *items, size_t count, size_t *capacity, size_t size) __attribute__((returns_nonnull));
/* Returns its argument, which must not be null. */
void *tools_require(void *memory) __attribute__((returns_nonnull));

const char *tools_verb(enum accc_work work);

#endif

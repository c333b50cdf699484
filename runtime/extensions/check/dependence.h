/* Finds the iterations that use one cell, from the times in its tags. */
#ifndef EXTENSIONS_CHECK_DEPENDENCE_H
#define EXTENSIONS_CHECK_DEPENDENCE_H

#include "runtime/extensions/check/run.h"

/* An access in progress. */
struct use {
    struct accc_check_access *access;
    const char *address;
    const void *origin;
    const long *subscripts;
    uint64_t tag;
};

/* A value, or the part of it that lies in one chunk. */
struct cells {
    const struct area *area;
    struct chunk *chunk;
    const char *address;
    size_t first, end;
};

void dependence_read(const struct use *use, const struct cells *cells);
/* `kind` is the value's; `changes` says that it is not the one that the cells hold. */
void dependence_write(const struct use *use, const struct cells *cells, unsigned kind, bool changes);

/* The innermost that holds the address, among those of the loops up to `depth`; or null. */
struct exemption *dependence_exemption(const char *address, size_t depth);

/* Prints the run's conflicts, for which it replays the reference. */
void dependence_report(void);

#endif

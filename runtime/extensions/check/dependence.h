/* Finds dependences between the iterations of a parallel loop: two iterations that use the same cell of memory, where
 * at least one writes it. Cells are explained in shadow.h, and tags in run.h. */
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
/* `kind` is the value's ACCC_CHECK_ kind. `changes` says that the value differs from what the cells hold. */
void dependence_write(const struct use *use, const struct cells *cells, unsigned kind, bool changes);

/* Returns the innermost exemption that covers the address, among those of the loops down to `depth`; or null. */
struct exemption *dependence_exemption(const char *address, size_t depth);

/* Reports the conflicts found in this run. It replays the reference to describe the first access of each. */
void dependence_report(void);

#endif

/* Tests the tables of pointers, such as a `double **`, whose rows a batch uses. Fusion is legal only if no row that the
 * batch writes overlaps another row. That test can take as long as fusion saves. So a copy of each tested table is kept
 * from batch to batch, and later batches only check that the table still equals its copy. */
#ifndef LIBACC_LAUNCH_FUSION_TABLES_H
#define LIBACC_LAUNCH_FUSION_TABLES_H

#include "runtime/libacc/base/rows.h"
#include "runtime/libacc/launch/fusion/reach.h"

enum { MOST_TABLES = 32 };

struct table {
    long low, high; /* the addresses of the table of pointers itself */
    void *copy;     /* of the pointers, as they were when tested */
    struct rows rows;
    bool is_written;                  /* some row is written, in this batch or an earlier one */
    bool is_used;                     /* by this batch */
    long readable_low, readable_high; /* the part of it that is known to be readable in this batch */
};

/* Starts zeroed. */
struct tables {
    unsigned count;
    struct table items[MOST_TABLES];
};

/* Finds or tests the table for a span that has ACCC_SPAN_ROWS. Returns null if its rows may overlap each other or those
 * of another table. After a null result the caller must call tables_forget before using the tables again. */
const struct table *tables_use(struct tables *tables, const struct span *span);

/* Ends a batch, and returns how many tables it used. */
unsigned tables_end_batch(struct tables *tables);
void tables_forget(struct tables *tables);

#endif

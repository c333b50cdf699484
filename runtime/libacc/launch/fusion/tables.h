/* The tables of pointers whose rows a batch reaches. No row that it writes may overlap another. Testing that takes as
 * long as fusion saves, so a table is remembered from batch to batch, and then only compared with its copy. */
#ifndef LIBACC_LAUNCH_FUSION_TABLES_H
#define LIBACC_LAUNCH_FUSION_TABLES_H

#include "runtime/libacc/base/rows.h"
#include "runtime/libacc/launch/fusion/reach.h"

enum { MOST_TABLES = 32 };

struct table {
    long low, high; /* of its pointers */
    void *copy;     /* of those */
    struct rows rows;
    bool is_written;                  /* some row is, or was in an earlier batch */
    bool is_used;                     /* by this batch */
    long readable_low, readable_high; /* the part of it that is known to be readable in this batch */
};

/* Starts zeroed. */
struct tables {
    unsigned count;
    struct table items[MOST_TABLES];
};

/* The table of a span that has ACCC_SPAN_ROWS. Null if its rows cannot be shown to be apart from each other and from
 * those of the other tables; all are then good only to be forgotten. */
const struct table *tables_use(struct tables *tables, const struct span *span);

/* Returns how many the batch used. */
unsigned tables_end_batch(struct tables *tables);
void tables_forget(struct tables *tables);

#endif

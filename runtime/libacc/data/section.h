/* Turns the items of data clauses into "pieces" of host memory (section 2.7.1).
 *
 * A piece is the part of an item that can be reached without following a pointer. So `a[0:n][0:m]` on a `T **` gives
 * one piece for the table of n pointers, and one for each of the n rows. A piece may have gaps, as a block of a
 * two-dimensional array does. It is then mapped from its first byte to its last, and its contiguous stretches, called
 * "runs", are what updates and copies to the host transfer. */
#ifndef LIBACC_DATA_SECTION_H
#define LIBACC_DATA_SECTION_H

#include "accc_abi.h"
#include "runtime/libacc/base/ranges.h"

struct piece {
    const struct accc_map *map;
    struct range range; /* empty for a length of 0, a null pointer, or an item that only attaches */
    char *base;         /* the address of index 0 */
    void **pointer;     /* where `base` is stored, or null */
    const struct accc_dimension *dimensions;
    unsigned rank;
    bool is_table, is_row;

    /* The directive that uses the piece fills in the rest. */
    struct mapping *mapping;
    bool is_counted, is_attached;
    bool is_part;      /* it is one part of an implicit item that is partly present */
    bool stays_absent; /* it is implicit, and must not be given a new mapping */
};

/* An item that no clause lists, but that a deep copy has added to the directive. */
struct added_item {
    struct added_item *next;
    struct accc_map map;
    struct accc_dimension dimensions[];
};

/* Starts zeroed. The pieces of an explicit item are consecutive, with a table before its rows. */
struct pieces {
    struct piece *items;
    size_t count, capacity;
    struct added_item *added;
};

struct pieces section_pieces(const struct accc_site *site, const struct accc_map *maps, unsigned count);
void section_add_item(struct pieces *pieces, const struct accc_site *site, const struct accc_map *map);
void section_append(struct pieces *pieces, const struct piece *piece);
void section_free(struct pieces pieces);

/* Visits the contiguous parts of a piece, in order. */
void section_for_each_run(const struct piece *piece, void (*visit)(void *context, struct range run), void *context);

#endif

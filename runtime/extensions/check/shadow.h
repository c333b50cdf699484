/* Shadow memory: the memory that a reference works on. The reference uses the device's addresses, but its loads and
 * stores go to a copy of the data, so nothing that the program can see changes.
 *
 * An area is one object, allocation or page. It is divided into chunks, each of which is copied when first used. A
 * chunk is divided into cells, and each cell has tags (run.h) that record its last read and write. */
#ifndef EXTENSIONS_CHECK_SHADOW_H
#define EXTENSIONS_CHECK_SHADOW_H

#include "runtime/libacc/data/present.h"

/* No system has smaller pages. */
enum { CHUNK_BYTES = 64 << 10, PAGE_BYTES = 4096 };

/* A cell's marks, which describe the value last stored in it. The low bits are the value's ACCC_CHECK_ kind. */
enum {
    MARK_KIND = 7,
    MARK_FIRST = 8,  /* a value starts here, and continues through the following cells without this mark */
    MARK_VARIES = 16 /* the kernel may legitimately store a different value here */
};

/* Part of an area. Its cells start at 8 bytes, and are split whenever an access covers only part of one. */
struct chunk {
    struct range range;
    char *data;
    char *before;         /* the data as it was fetched, once it has been written */
    unsigned char *flaws; /* as history_find_flaws gives them */
    unsigned shift;       /* log2 of a cell's size */
    /* These have an item for each cell, and are null until needed. A rival is an earlier write that a later one
     * replaced without conflict, and that another access could still conflict with. */
    uint64_t *reads, *writes, *rivals;
    unsigned char *marks;
};

enum area_kind {
    AREA_DEVICE, /* a mapping, or a device allocation that belongs to no mapping */
    AREA_HOST,   /* a static object, or a page of memory that the device shares */
    AREA_LOCAL,  /* a local variable of the reference, which is used in place */
    AREA_HEAP    /* memory from the reference's malloc, also used in place */
};

struct area {
    struct range range;
    enum area_kind kind;
    struct mapping *mapping; /* or null */
    uint64_t birth;          /* when the object was created; older tags belong to an earlier object at this address */
    struct area *next, **link;
    struct chunk *chunks[];
};

struct shadow {
    struct device *device;
    struct range_set set;
    struct area *areas;
    const char *stack; /* the reference's frames lie below this */
    bool reaches_host;
    unsigned generation; /* changes whenever an area is removed */
};

static inline bool area_is_private(const struct area *area)
{
    return area->kind >= AREA_LOCAL;
}

static inline size_t area_chunk_count(const struct area *area)
{
    return (area->range.bytes + CHUNK_BYTES - 1) / CHUNK_BYTES;
}

/* Returns the area that holds the address, creating it if needed. Null if the kernel has no memory there. */
struct area *shadow_find(struct shadow *shadow, const void *address);
/* The same, but only for the device's own memory. */
struct area *shadow_find_on_device(struct shadow *shadow, const void *address);
/* Adds an area, and removes any that it overlaps. */
struct area *shadow_add(struct shadow *shadow, struct range range, enum area_kind kind);
void shadow_remove(struct shadow *shadow, struct area *area);

/* The chunk that holds an address of the area. */
struct chunk *shadow_chunk(struct shadow *shadow, struct area *area, const void *address);
/* Reads what the real memory holds now, and not the shadow copy. */
void shadow_fetch(const struct shadow *shadow, const struct area *area, void *to, struct range range);

/* Splits the chunk's cells, if needed, so that these bytes are a whole number of cells. */
void chunk_fit(struct chunk *chunk, size_t offset, size_t bytes);
size_t chunk_cell_count(const struct chunk *chunk);
/* Allocates the chunk's `before`, `writes` and `marks`. */
void chunk_open_for_writing(struct chunk *chunk, const struct area *area);

/* Prepares for a replay: restores the data as it was fetched, and removes the reference's own objects. */
void shadow_rewind(struct shadow *shadow);
void shadow_clear(struct shadow *shadow);

#endif

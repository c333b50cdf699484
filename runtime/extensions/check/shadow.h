/* The memory that a reference sees. It has the device's addresses, and copies of the data at them, fetched a chunk at a
 * time when first used; so nothing that the program can see changes. Beside the data lie the tags of its last uses. */
#ifndef EXTENSIONS_CHECK_SHADOW_H
#define EXTENSIONS_CHECK_SHADOW_H

#include "runtime/libacc/data/present.h"

/* No system has smaller pages. */
enum { CHUNK_BYTES = 64 << 10, PAGE_BYTES = 4096 };

/* What was last stored in a cell, besides its ACCC_CHECK_ kind. */
enum {
    MARK_KIND = 7,
    MARK_FIRST = 8,  /* a value starts here, and goes on through the cells that lack this */
    MARK_VARIES = 16 /* the kernel may rightly leave something else there */
};

/* Tags are kept for cells: as many bytes as every access to the chunk so far has covered whole. */
struct chunk {
    struct range range;
    char *data;
    char *before;         /* the data as it was fetched, once it has been written */
    unsigned char *flaws; /* as history_find_flaws gives them */
    unsigned shift;       /* of a cell's size */
    /* For each cell; null until needed. A rival is a write by another iteration that a later one has rightly hidden. */
    uint64_t *reads, *writes, *rivals;
    unsigned char *marks;
};

enum area_kind {
    AREA_DEVICE, /* a mapping, or an allocation that is none */
    AREA_HOST,   /* a static object, or a page of memory that the device shares */
    AREA_LOCAL,  /* an object of the reference's own, which is used in place */
    AREA_HEAP    /* the same, from its malloc */
};

struct area {
    struct range range;
    enum area_kind kind;
    struct mapping *mapping; /* or null */
    uint64_t birth;          /* older tags are of an object that was here before */
    struct area *next, **link;
    struct chunk *chunks[];
};

struct shadow {
    struct device *device;
    struct range_set set;
    struct area *areas;
    const char *stack; /* the reference's frames lie below this */
    bool reaches_host;
    unsigned generation; /* changes when an area goes */
};

static inline bool area_is_private(const struct area *area)
{
    return area->kind >= AREA_LOCAL;
}

static inline size_t area_chunk_count(const struct area *area)
{
    return (area->range.bytes + CHUNK_BYTES - 1) / CHUNK_BYTES;
}

/* Null if the kernel has no memory at that address. */
struct area *shadow_find(struct shadow *shadow, const void *address);
/* The same, but only among the device's own. */
struct area *shadow_find_on_device(struct shadow *shadow, const void *address);
/* Any that it overlaps go. */
struct area *shadow_add(struct shadow *shadow, struct range range, enum area_kind kind);
void shadow_remove(struct shadow *shadow, struct area *area);

/* The chunk that holds an address of the area. */
struct chunk *shadow_chunk(struct shadow *shadow, struct area *area, const void *address);
/* What the kernel's memory holds now. */
void shadow_fetch(const struct shadow *shadow, const struct area *area, void *to, struct range range);

/* Makes the cells small enough for these bytes to be whole ones. */
void chunk_fit(struct chunk *chunk, size_t offset, size_t bytes);
size_t chunk_cell_count(const struct chunk *chunk);
/* Gives it `before`, `writes` and `marks`. */
void chunk_open_for_writing(struct chunk *chunk, const struct area *area);

/* Back to the data as it was fetched, with no object of the reference's own. */
void shadow_rewind(struct shadow *shadow);
void shadow_clear(struct shadow *shadow);

#endif

/* Describes how to divide a device into sub-devices, on the model of OpenCL's device fission. A device's "units" are
 * its threads or compute units, numbered from 0. */
#ifndef LIBACC_DRIVERS_PARTITION_H
#define LIBACC_DRIVERS_PARTITION_H

#include <stdbool.h>
#include <stddef.h>

enum partition_kind {
    PARTITION_EQUALLY,
    PARTITION_COUNTS,
    PARTITION_NAMES,
    PARTITION_L3,
    PARTITION_NUMA,
    PARTITION_KIND_COUNT
};

/* What a device can be divided into. */
struct partition_offer {
    unsigned kinds; /* bit `1 << kind` for each partition_kind that it supports */
    unsigned units, most_parts;
};

/* `sizes` gives each part's number of units, and `units` lists the first part's units, then the second's, and so on.
 * For PARTITION_L3 and PARTITION_NUMA, the driver finds the parts itself. */
struct partition {
    enum partition_kind kind;
    unsigned part_count;
    unsigned *sizes, *units;
};

struct partition_text {
    char text[256];
};

#endif

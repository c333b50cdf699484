/* How a device is to be divided, after OpenCL's device fission. A device's units are its threads or compute units,
 * numbered from 0. */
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
    unsigned kinds; /* a bit for each */
    unsigned units, most_parts;
};

/* The parts' units lie end to end in `units`. By cache or node, the parts are left for the driver to find. */
struct partition {
    enum partition_kind kind;
    unsigned part_count;
    unsigned *sizes, *units;
};

struct partition_text {
    char text[256];
};

#endif

/* What each kind of device has. Lowering goes by these properties, and never by a device's name. */
#ifndef LOWERING_HARDWARE_H
#define LOWERING_HARDWARE_H

#include "frontend/directive.h"
#include "lowering/options.h"

struct hardware {
    const char *name;      /* for dumps */
    enum device_kind kind; /* says which clauses apply, after `device_type` */
    /* A gang's lanes are work-items. Each has its own control flow and variables, and they meet at barriers. Otherwise
     * they are the SIMD lanes of one thread. */
    bool has_work_items;
    int warp;                           /* work-items whose loads of neighbouring elements are made as one */
    int local_bytes;                    /* that a gang's lanes can share and a kernel should use; 0 if there are none */
    int vector_bytes, vector_registers; /* of SIMD lanes; 0 if there are none */
    int cache_line;                     /* 0 unless code can prefetch lines and store past the cache */
};

struct hardware hardware_of(const struct compile_options *options, enum device_kind kind);

#endif

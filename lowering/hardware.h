/* What each kind of device has. Lowering goes by these properties, and never by a device's name. */
#ifndef LOWERING_HARDWARE_H
#define LOWERING_HARDWARE_H

#include "frontend/directive.h"
#include "lowering/options.h"

/* Addresses that are a multiple of this apart share one set of a processor's first cache. */
enum { CACHE_WAY_BYTES = 4096 };

struct hardware {
    const char *name;      /* for dumps */
    enum device_kind kind; /* says which clauses apply, after `device_type` */
    /* A gang's lanes are work-items. Each has its own control flow and variables, and they meet at barriers. Otherwise
     * they are the SIMD lanes of one thread. */
    bool has_work_items;
    int warp;                           /* work-items whose loads of neighbouring elements are made as one */
    int warp_line;                      /* bytes of memory that a warp should store whole */
    int block_lanes;                    /* the work-items in a group that shares arrays in local memory */
    int local_bytes;                    /* that a gang's lanes can share and a kernel should use; 0 if there are none */
    int vector_bytes, vector_registers; /* of SIMD lanes; 0 if there are none */
    bool has_vector_types;              /* the host compiler can take the vectoriser's code */
    bool has_square_roots, has_masked_memory, has_fma, has_mask_registers; /* see vector/instructions.h */
    int cache_line;      /* 0 unless code can prefetch lines and store past the cache */
    bool runs_host_code; /* it shares the host's compiler and addresses */
    bool has_long_double, has_exception_flags;
    bool has_growing_stack;  /* which can hold variable-length arrays */
    uint64_t variable_bytes; /* of the largest variable that should be on a lane's stack */
    /* The most that stays on a lane's stack where moving it costs more: an initialiser must be taken apart, and a
     * routine has only the heap, which may be too small for all lanes. */
    uint64_t stack_bytes;
};

struct hardware hardware_of(const struct compile_options *options, enum device_kind kind);

#endif

/* The properties of each kind of device. Lowering decides by these properties, never by a device's name. */
#ifndef LOWERING_HARDWARE_H
#define LOWERING_HARDWARE_H

#include "frontend/directive.h"
#include "lowering/options.h"

/* Addresses that are a multiple of this apart map to the same set of a processor's L1 cache. */
enum { CACHE_WAY_BYTES = 4096 };

struct hardware {
    const char *name;      /* for dumps */
    enum device_kind kind; /* selects the clauses that follow a `device_type` clause */
    /* If true, a gang's lanes are work-items, which have their own control flow and variables and synchronise at
     * barriers. If false, they are the SIMD lanes of one thread. */
    bool has_work_items;
    int warp;                           /* how many work-items have their loads of neighbouring elements coalesced */
    int warp_line;                      /* the size of the memory line that a warp should store in full, in bytes */
    int block_lanes;                    /* the size of a work-group that shares arrays in local memory */
    int local_bytes;                    /* how much local memory a kernel should use; 0 if the device has none */
    int vector_bytes, vector_registers; /* the size and number of SIMD registers; 0 if there are none */
    bool has_vector_types;              /* the host compiler can compile the vectoriser's code */
    bool has_square_roots, has_masked_memory, has_fma, has_mask_registers; /* see vector/instructions.h */
    int cache_line;      /* in bytes; 0 unless code can prefetch lines and make non-temporal stores */
    bool runs_host_code; /* the device shares the host's compiler and address space */
    bool has_long_double, has_exception_flags;
    bool has_growing_stack;  /* the stack can hold variable-length arrays */
    uint64_t variable_bytes; /* the size of the largest variable that should be on a lane's stack */
    /* A higher limit, for variables that are costly to move off the stack. Moving a variable with an initialiser means
     * taking the initialiser apart. A routine's variable can move only to the heap, which may be too small for all
     * lanes. */
    uint64_t stack_bytes;
};

struct hardware hardware_of(const struct compile_options *options, enum device_kind kind);

#endif

/* The host's side of the calling convention in docs/abi.md. */
#ifndef LIBACC_DRIVERS_OPENCL_WORK_CONVENTION_H
#define LIBACC_DRIVERS_OPENCL_WORK_CONVENTION_H

#include "accc_abi.h"

#include <stddef.h>
#include <stdint.h>

enum {
    SCRATCH_HEADER_BYTES = 64,
    SCRATCH_ALIGNMENT = 64,
    MOST_LANES = 256,
    WARP_LANES = 32,
    /* Limits on a single launch command: work-items in dimension 0, and work-groups in the others. */
    MOST_ITEMS_ALONG_ROWS = 1 << 30,
    MOST_GROUPS_ACROSS_ROWS = 65535, /* NVIDIA's limit */

    SENDS_PACKETS = ACCC_KERNEL_PRINTS | ACCC_KERNEL_USES_QUEUE,
};

/* Must match acc_launch in the device library. */
struct launch_header {
    uint64_t gangs[3];
    uint64_t partial_bytes, gang_bytes, lane_bytes;
    uint64_t heap, heap_bytes;
};

/* The last fields of acc_globals, in a program whose kernels send packets to the host (outbox.h). */
struct queue_fields {
    uint64_t address, bytes;
};

static inline unsigned convention_argument_count(const struct accc_kernel *kernel)
{
    unsigned count = 3;
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        count += kernel->parameters[i].kind == ACCC_PARAMETER_VALUE ? 1 : 2;
    return count;
}

#endif

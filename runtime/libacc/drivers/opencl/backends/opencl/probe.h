/* Finds a buffer object's device address, by running a kernel that returns it. OpenCL does not promise that the address
 * stays the same from one kernel to the next, so the probe tests that too. Only one thread at a time may use a
 * probe. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_PROBE_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_PROBE_H

#include "runtime/libacc/drivers/opencl/context.h"

#include <stdint.h>

struct probe {
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem answer;
};

/* Builds the probe's kernel and tests the device. Ends the process if a kernel cannot reach a buffer through an address
 * that an earlier kernel returned. */
void probe_open(struct probe *probe, const struct opencl_context *context, cl_command_queue queue);
void probe_close(struct probe *probe);

/* Gets a buffer's address. Drivers allocate a buffer's memory on its first use, so this is also where they report
 * running out. */
cl_int probe_address(struct probe *probe, cl_mem buffer, uintptr_t *address);

#endif

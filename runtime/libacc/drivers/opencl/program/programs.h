/* A device's OpenCL programs. Each module has one, which is built ahead (builders.h) or else when one of its kernels is
 * first launched. Any thread may call these functions. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_PROGRAMS_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_PROGRAMS_H

#include "runtime/libacc/drivers/opencl/program/kernel.h"
#include "runtime/libacc/drivers/opencl/program/source.h"

#include <pthread.h>

/* A kernel that is ready to launch. It stays valid until programs_forget is called for its module. */
struct built_kernel {
    void *program;
    const struct program_source *source;
    unsigned flags; /* its own, and those of the routines that it calls */
    /* Held from setting the first argument until the launch is queued. */
    pthread_mutex_t lock;
    struct kernel_object main;
    struct kernel_object finish; /* opened by the first launch that needs it */
    cl_ulong *addresses;         /* room for an acc_globals */
};

struct programs *programs_create(const struct opencl_context *context);
void programs_destroy(struct programs *programs);

/* Ends the process if the kernel cannot be built. */
struct built_kernel *programs_find(struct programs *programs, const struct accc_kernel *kernel);

/* Stops building ahead, which frees some of the device's memory. Returns whether any builder was at work. */
bool programs_make_room(struct programs *programs);

/* Frees the module's program. Other programs that contain routines from the module are rebuilt when next needed. */
void programs_forget(struct programs *programs, const struct accc_module *module);

#endif

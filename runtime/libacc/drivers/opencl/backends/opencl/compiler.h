/* OpenCL's compiler, which both backends use. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_COMPILER_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_COMPILER_H

#include "runtime/libacc/drivers/opencl/context.h"

/* An OpenCL context for the device. */
cl_context compiler_create_context(const struct opencl_context *context);

/* Null if the compiler refuses the source; *log is then what it said, to be released with free(). */
cl_program compiler_build(cl_context context, cl_device_id id, const char *source, const char *options, char **log);
/* Fetches a built program's binary. Its `data` is null if the driver provides none. */
struct binary compiler_take_binary(cl_program program);

#endif

/* Turns OpenCL C into a program for a device, through the cache. */
#ifndef LIBACC_OPENCL_PROGRAM_BUILD_H
#define LIBACC_OPENCL_PROGRAM_BUILD_H

#include "runtime/libacc/opencl/context.h"

/* Null if the compiler refuses the source; *log is then what it said, to be released with free(). */
cl_program build_program(const struct opencl_context *context, const char *source, char **log);

#endif

/* Builds OpenCL C into a program for a device, using the cache on disk where it can. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_BUILD_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_BUILD_H

#include "runtime/libacc/drivers/opencl/context.h"

/* The compiler's options, and the key of a text in the cache. Both are released with free(). */
char *build_options(const struct opencl_device *device);
char *build_key(const struct opencl_device *device, const char *options, const char *source);

/* Loads a program from a binary, and frees the binary. Returns null if the binary is empty or the driver refuses it. */
void *build_binary(const struct opencl_context *context, struct binary binary);

/* Returns null if the compiler refuses the source. *log then holds its messages, to be released with free(). */
void *build_program(const struct opencl_context *context, const char *source, char **log);

#endif

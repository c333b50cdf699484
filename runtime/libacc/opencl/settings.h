/* The environment variables of the OpenCL driver. docs/opencl.md lists them. */
#ifndef LIBACC_OPENCL_SETTINGS_H
#define LIBACC_OPENCL_SETTINGS_H

#include <stddef.h>

/* Null if the variable is unset or empty, or if the program is set-user-ID. */
const char *settings_text(const char *variable);

/* A positive size with an optional K, M or G. Any other value is an error that names the variable. */
size_t settings_bytes(const char *variable, size_t fallback);

/* A number from 0 to `most`. Any other value is such an error too. */
size_t settings_count(const char *variable, size_t fallback, size_t most);

#endif

/* The tables through which libacc knows an object file's kernels, routines and globals. */
#ifndef TARGETS_HOST_MODULE_H
#define TARGETS_HOST_MODULE_H

#include "lowering/device_code.h"
#include "lowering/print/printer.h"

/* The first declares the tables that the user's functions refer to, and goes before the user's code. The second defines
 * them, and goes after the user's code and the kernels. */
void host_declare_module(struct printer *printer, const struct device_code *code);
void host_define_module(struct printer *printer, const struct device_code *code);

#endif

/* The tables through which libacc knows an object file's kernels, routines and globals. */
#ifndef TARGETS_HOST_MODULE_H
#define TARGETS_HOST_MODULE_H

#include "lowering/device_code.h"
#include "lowering/print/printer.h"

/* What the user's functions refer to, before them; and the definitions, after them and the kernels. */
void host_declare_module(struct printer *printer, const struct device_code *code);
void host_define_module(struct printer *printer, const struct device_code *code);

#endif

/* The tables by which libacc deep-copies structs that have a `shape`. */
#ifndef TARGETS_HOST_DEEP_H
#define TARGETS_HOST_DEEP_H

#include "lowering/print/printer.h"

/* The tables are declared before the user's text, and defined after it, where the structs are known. */
void host_declare_deep_types(struct printer *printer);
void host_define_deep_types(struct printer *printer);
/* The address of a table, or "0" for none. */
const char *host_deep_type(struct printer *printer, const struct deep_type *table);

#endif

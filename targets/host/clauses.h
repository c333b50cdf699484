/* Prints host code for the clauses that many directives share: data clauses, `if`, `async` and `wait`. The names of a
 * construct's generated variables end in its number. */
#ifndef TARGETS_HOST_CLAUSES_H
#define TARGETS_HOST_CLAUSES_H

#include "lowering/print/printer.h"

const char *host_site(struct printer *printer, const struct construct *construct);

/* These three declare the construct's array of struct accc_map, fill it in, and return the two arguments that pass it
 * to libacc. */
void host_declare_maps(struct printer *printer, const struct construct *construct);
void host_fill_maps(struct printer *printer, const struct construct *construct);
const char *host_maps(struct printer *printer, const struct construct *construct);
/* Declares a struct accc_layout with a name made from `name`, and returns its address. Returns "0" if the layout has no
 * pointers. */
const char *host_declare_layout(struct printer *printer, const struct layout *layout, const char *name);

/* The `if` clause's condition, or null. */
const char *host_condition(struct printer *printer, const struct construct *construct);
/* The queue that the async clause names. */
const char *host_queue(struct printer *printer, const struct construct *construct);
/* Makes `queue`, which may be ACCC_ASYNC_SYNC, wait as the wait clauses say. */
void host_print_waits(struct printer *printer, const struct construct *construct, const char *queue);

#endif

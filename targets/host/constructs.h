/* The host code that stands in place of each directive. */
#ifndef TARGETS_HOST_CONSTRUCTS_H
#define TARGETS_HOST_CONSTRUCTS_H

#include "targets/host/edits.h"

void host_edit_construct(struct edits *edits, const struct construct *construct);
void host_edit_atomic(struct edits *edits, const struct stmt *atomic);
/* A directive at file scope, for the module's constructor. */
void host_print_file_directive(struct printer *printer, const struct construct *construct);

/* What runs between a compute construct's beginning and its end. */
void host_print_region(struct printer *printer, const struct region *region);

#endif

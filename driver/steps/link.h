/* What a link needs besides the user's files. Each object already contains its device code, so there is no device
 * link. */
#ifndef DRIVER_STEPS_LINK_H
#define DRIVER_STEPS_LINK_H

#include "driver/job.h"

/* Appends libacc and what it and generated code need. Returns false after a message. */
bool link_add_runtime(const struct job *job, string_list *arguments);

#endif

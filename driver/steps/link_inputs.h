/* Finds the files that a link may read, without running the linker. */
#ifndef DRIVER_STEPS_LINK_INPUTS_H
#define DRIVER_STEPS_LINK_INPUTS_H

#include "driver/job.h"

/* The folders of -L and LIBRARY_PATH, and the system's usual ones. */
string_list link_inputs_folders(const struct job *job);

/* The objects, archives and shared libraries that the command names: by path, with -l, or in a linker script. The list
 * may have more files than the linker reads, since it has every match of a -l and not only the first. */
string_list link_inputs_find(const struct job *job);

#endif

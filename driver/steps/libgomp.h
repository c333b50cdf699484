/* GCC's OpenMP runtime has OpenACC routines of its own, which must not take the place of libacc's. */
#ifndef DRIVER_STEPS_LIBGOMP_H
#define DRIVER_STEPS_LIBGOMP_H

#include "driver/job.h"

/* The index of the first argument that links libgomp, or their count. */
size_t libgomp_position(struct arena *arena, string_list arguments);

/* If the link may use libgomp's archive, gives it a copy that keeps those routines to itself. `is_implied` says that
 * the host compiler adds an OpenMP runtime. Returns false after a message. */
bool libgomp_replace_archive(const struct job *job, string_list *arguments, bool is_implied);

#endif

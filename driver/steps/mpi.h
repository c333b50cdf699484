/* The layer through which MPI takes device addresses (docs/mpi.md). */
#ifndef DRIVER_STEPS_MPI_H
#define DRIVER_STEPS_MPI_H

#include "driver/job.h"

/* If the link names an MPI library, compiles the layer and appends it. Returns false after a message. */
bool mpi_add_layer(const struct job *job, string_list *arguments);

#endif

/* Running the host compiler, and the flags that accc adds to the user's. */
#ifndef DRIVER_HOST_H
#define DRIVER_HOST_H

#include "driver/job.h"
#include "driver/system/process.h"

/* Runs the host compiler with the process's command as its arguments. Returns whether it succeeded. */
bool host_run(const struct job *job, struct process process);
/* Starts it without waiting. The caller must call process_finish. */
struct running_process host_start(const struct job *job, struct process process);
/* As host_run, for a run that writes `output`, which is removed if the run fails or is interrupted. */
bool host_write(const struct job *job, struct process process, const char *output);

/* A copy of the job whose host compiler is the one that links, and that compiles everything but C. For accc++ that is
 * the C++ compiler. */
struct job host_for_last_run(const struct job *job);

/* Appends the default flags. Call it before adding the user's flags, so that those override them. */
void host_add_defaults(const struct job *job, string_list *arguments);
/* Appends the flags that define _OPENACC and find openacc.h. */
void host_add_openacc(const struct job *job, string_list *arguments);

#endif

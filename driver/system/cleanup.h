/* However the driver ends (normally, on an error, by a signal or by a crash), it leaves no temporary, no
 * half-written output and no running child. */
#ifndef DRIVER_SYSTEM_CLEANUP_H
#define DRIVER_SYSTEM_CLEANUP_H

#include <sys/types.h>

#include <stdbool.h>

void cleanup_install(void);

/* The path for a temporary file called `name`, in a private folder of its own under TMPDIR; or null after a message. */
const char *cleanup_temporary(const char *name);

/* Call these before and after writing an output; `path` may be null. An incomplete output is removed, unless the
 * failed run did not touch it. */
void cleanup_begin_output(const char *path);
void cleanup_end_output(bool complete);

/* Prints the message and ends the process with status 1. Safe in a signal handler, and while another thread runs. */
_Noreturn void cleanup_and_fail(const char *message);

/* A fatal signal is passed on to the children that are running, of which there may be this many. */
enum { CLEANUP_MOST_CHILDREN = 32 };
void cleanup_add_child(pid_t child);
void cleanup_remove_child(pid_t child);

#endif

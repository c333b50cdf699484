/* The life of the profiling interface in a process: finding tools (section 5.3), fork, and the end. */
#ifndef LIBACC_PROFILE_SESSION_H
#define LIBACC_PROFILE_SESSION_H

#include <stdbool.h>

/* Lets each tool register, unless that has been done or this thread is doing it. */
void session_start(void);
/* The same, but it does not wait for another thread, which may itself be waiting for the process to end. */
void session_start_after_error(void);

/* libacc's own tools write what they have. After an error they measure nothing more. */
void session_report(bool is_after_error);

#endif

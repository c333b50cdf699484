/* The life of the profiling interface in a process: finding tools (section 5.3), and the end. */
#ifndef EXTENSIONS_PROFILE_SESSION_H
#define EXTENSIONS_PROFILE_SESSION_H

/* Lets each tool register, unless that has been done or this thread is doing it. */
void session_start(void);
/* The same, but it does not wait for another thread, which may itself be waiting for the process to end. */
void session_start_after_error(void);

/* The first is an exit handler. The second raises accc_ev_end, as that does, and also follows an error's message. */
void session_end(void);
void session_last_event(void);

/* For a program that may never start a device. Called after a tool has started, it precedes that tool's destructors. */
void session_end_at_exit(void);

#endif

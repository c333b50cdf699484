/* Starts and ends profiling in a process: finds and registers the tools (section 5.3), and raises the final events. */
#ifndef EXTENSIONS_PROFILE_SESSION_H
#define EXTENSIONS_PROFILE_SESSION_H

/* Lets each tool register its callbacks. Does nothing if that has been done, or if this thread is in the middle of
 * it. */
void session_start(void);
/* The same, for use after an error. It does not wait for another thread that is starting the tools, since that thread
 * may itself be waiting for the process to end. */
void session_start_after_error(void);

/* session_end is an exit handler. session_last_event raises accc_ev_end; it is called by session_end, and also after an
 * error's message has been printed. */
void session_end(void);
void session_last_event(void);

/* Registers session_end with atexit, for a program that may never start a device. If this is called after a tool has
 * started, session_end runs before that tool's destructors. */
void session_end_at_exit(void);

#endif

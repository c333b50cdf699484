/* Starts and places the runtime's own threads. These run users' code, so they get large stacks. They block asynchronous
 * signals, so that those go to the program's own threads. */
#ifndef LIBACC_BASE_THREAD_H
#define LIBACC_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* `name` is for debuggers, and at most 15 characters. Returns 0 or an errno value. */
int thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* Restricts the calling thread to one processor. False if the system refuses. */
bool thread_pin(int processor);

/* Moves the calling thread to a processor now, without pinning it: its affinity mask ends up unchanged. Does nothing if
 * the mask excludes that processor. */
void thread_move(int processor);

#endif

/* The runtime's own threads. They run users' code, so their stacks are large, and they take none of the user's
 * asynchronous signals. */
#ifndef LIBACC_BASE_THREAD_H
#define LIBACC_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* `name` is for debuggers, and at most 15 characters. Returns 0 or an errno value. */
int thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* Restricts the calling thread to one processor. False if the system refuses. */
bool thread_pin(int processor);

/* Moves the calling thread to a processor, if its affinity mask has it, and leaves that mask as it was. */
void thread_move(int processor);

#endif

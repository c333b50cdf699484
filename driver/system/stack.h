/* The translator recurses over the user's expressions, and generated source code can nest many thousands deep. The
 * front end refuses the inputs that it can tell are too large. For any others, this module limits the stack and the
 * processor time. */
#ifndef DRIVER_SYSTEM_STACK_H
#define DRIVER_SYSTEM_STACK_H

#include <stdbool.h>

/* Returns function(argument), called on a very large stack; or false, after a message, if there is no room for one.
 * If the call overflows it, or computes for longer than ACCC_TIME_LIMIT, the process ends with status 1. */
bool stack_call_deep(bool (*function)(void *), void *argument);

#endif

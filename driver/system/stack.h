/* The compiler proper recurses over the user's expressions, and machine-made ones nest many thousands deep. */
#ifndef DRIVER_SYSTEM_STACK_H
#define DRIVER_SYSTEM_STACK_H

#include <stdbool.h>

/* Returns function(argument), called on a very large stack; or false, after a message, if there is no room for one. */
bool stack_call_deep(bool (*function)(void *), void *argument);

#endif

/* Ends the process when device code calls abort or exit, or fails an assertion. Host functions that were posted run
 * first. If several threads ask, the first ends the process and the others wait. */
#ifndef LIBACC_POOL_KERNELS_STOP_H
#define LIBACC_POOL_KERNELS_STOP_H

#include <stdbool.h>

_Noreturn void stop_by_abort(const char *file, int line);
_Noreturn void stop_by_exit(const char *file, int line, int status);
_Noreturn void stop_by_assertion(const char *condition, const char *file, int line, const char *function);

/* Whether one of those has been called. Exit handlers then run in the middle of a launch, so they must not wait for a
 * device. */
bool stop_has_begun(void);

#endif

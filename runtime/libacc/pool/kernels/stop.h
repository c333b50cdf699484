/* Ending the process at the request of device code. The first thread to ask does so, once the host functions that were
 * posted have run, and any other waits for that. */
#ifndef LIBACC_POOL_KERNELS_STOP_H
#define LIBACC_POOL_KERNELS_STOP_H

#include <stdbool.h>

_Noreturn void stop_by_abort(const char *file, int line);
_Noreturn void stop_by_exit(const char *file, int line, int status);
_Noreturn void stop_by_assertion(const char *condition, const char *file, int line, const char *function);

/* Exit handlers then run in the middle of a launch, and nothing may wait for a device. */
bool stop_has_begun(void);

#endif

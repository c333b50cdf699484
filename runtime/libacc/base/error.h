/* Reporting run-time errors. Every error in libacc is fatal, and goes through error_fatal. */
#ifndef LIBACC_BASE_ERROR_H
#define LIBACC_BASE_ERROR_H

#include "accc_abi.h"

#include <stdbool.h>

/* The error codes of the standard (section 5.2.3), in its order. */
enum error_code {
    ERROR_OTHER = 1,
    ERROR_SYSTEM,
    ERROR_EXECUTION,
    ERROR_DEVICE_INIT,
    ERROR_DEVICE_SHUTDOWN,
    ERROR_DEVICE_UNAVAILABLE,
    ERROR_DEVICE_TYPE_UNAVAILABLE,
    ERROR_WRONG_DEVICE_TYPE,
    ERROR_OUT_OF_MEMORY,
    ERROR_NOT_PRESENT,
    ERROR_PARTLY_PRESENT,
    ERROR_PRESENT,
    ERROR_INVALID_ARGUMENT,
    ERROR_INVALID_ASYNC,
    ERROR_INVALID_NULL_POINTER,
    ERROR_INVALID_DATA_SECTION
};

/* The site of a call of a library routine: it has no file, and its function is the routine. */
#define ROUTINE_SITE(name) static const struct accc_site name = {.function = __func__}

/* Calls the error callbacks, prints "file:line: error: MESSAGE [acc_error_...]" and ends the process with status 1,
 * from any thread and with any lock held. `site` may be null. Lines after the message's first are printed as they are.
 */
_Noreturn void error_fatal(const struct accc_site *site, enum error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Sets the function that is called with the text of a fatal error, after that has been printed. It may be null. */
void error_set_routine(void (*routine)(char *message));

/* Whether a fatal error is ending the process. An error callback may then call acc_shutdown or exit while locks are
 * held and queues are stuck, so those must not wait for anything. */
bool error_is_ending_process(void);

/* Prints "libacc: warning: MESSAGE". */
void error_warn(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* "file:line", or the name of the routine. */
struct site_text {
    char text[512];
};
struct site_text error_site_text(const struct accc_site *site);

#endif

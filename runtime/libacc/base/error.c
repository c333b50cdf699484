/* Prints run-time errors and warnings. */
#include "runtime/libacc/base/error.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const code_names[] = {
    [ERROR_OTHER] = "other",
    [ERROR_SYSTEM] = "system",
    [ERROR_EXECUTION] = "execution",
    [ERROR_DEVICE_INIT] = "device_init",
    [ERROR_DEVICE_SHUTDOWN] = "device_shutdown",
    [ERROR_DEVICE_UNAVAILABLE] = "device_unavailable",
    [ERROR_DEVICE_TYPE_UNAVAILABLE] = "device_type_unavailable",
    [ERROR_WRONG_DEVICE_TYPE] = "wrong_device_type",
    [ERROR_OUT_OF_MEMORY] = "out_of_memory",
    [ERROR_NOT_PRESENT] = "not_present",
    [ERROR_PARTLY_PRESENT] = "partly_present",
    [ERROR_PRESENT] = "present",
    [ERROR_INVALID_ARGUMENT] = "invalid_argument",
    [ERROR_INVALID_ASYNC] = "invalid_async",
    [ERROR_INVALID_NULL_POINTER] = "invalid_null_pointer",
    [ERROR_INVALID_DATA_SECTION] = "invalid_data_section",
};

struct site_text error_site_text(const struct accc_site *site)
{
    struct site_text result;
    if (site && site->file)
        snprintf(result.text, sizeof result.text, "%s:%d", site->file, site->line);
    else
        snprintf(result.text, sizeof result.text, "%s", site && site->function ? site->function : "libacc");
    return result;
}

void error_fatal(const struct accc_site *site, enum error_code code, const char *format, ...)
{
    /* The first thread to fail reports and ends the process; the others wait for that. */
    static atomic_flag is_failing = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_failing))
        for (;;)
            pause();

    /* Static, since memory may have run out, and large enough for a device compiler's log. */
    static char message[1 << 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    int first_line = (int)strcspn(message, "\n");
    fflush(NULL);
    fprintf(stderr, "%s: error: %.*s [acc_error_%s]%s\n", error_site_text(site).text, first_line, message,
            code_names[code], message + first_line);
    fflush(stderr);
    /* Exit handlers would wait for queues, and for locks that this thread may hold. */
    _exit(1);
}

void error_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("libacc: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

/* Prints run-time errors and warnings. */
#include "runtime/libacc/base/error.h"

#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/hooks.h"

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

static atomic_bool is_failing;

bool error_is_ending_process(void)
{
    return atomic_load(&is_failing);
}

static void (*_Atomic program_routine)(char *message);

void error_set_routine(void (*routine)(char *message))
{
    atomic_store(&program_routine, routine);
}

/* Static, since memory may have run out, and large enough for a device compiler's log. */
static char report[1 << 16];

static void print_report(void)
{
    fflush(NULL);
    fprintf(stderr, "%s\n", report);
    fflush(stderr);
}

static void format_report(const struct accc_site *site, enum error_code code, const char *format, va_list arguments)
{
    static char message[sizeof report - 1024];
    vsnprintf(message, sizeof message, format, arguments);
    int first_line = (int)strcspn(message, "\n");
    int length = snprintf(report, sizeof report, "%s: error: %.*s [acc_error_%s]", error_site_text(site).text,
                          first_line, message, code_names[code]);
    snprintf(report + length, sizeof report - length, "%s", message + first_line);
}

void error_fatal(const struct accc_site *site, enum error_code code, const char *format, ...)
{
    /* The first thread to fail reports its error and ends the process; any others block until then. If a tool's
     * callback causes a second error, both are printed. */
    static _Thread_local bool is_reporting;
    static bool is_printed;
    bool is_second = is_reporting;
    if (!is_second && atomic_exchange(&is_failing, true))
        for (;;)
            pause();
    is_reporting = true;
    if (is_second && !is_printed)
        print_report();

    va_list arguments;
    va_start(arguments, format);
    format_report(site, code, format, arguments);
    va_end(arguments);
    if (!is_second)
        extension_start_if_wanted(EXTENSION_PROFILE);
    if (!is_second && hooks.profile)
        hooks.profile->error(site, (acc_error_t)code, report);
    print_report();
    is_printed = true;
    if (hooks.profile)
        hooks.profile->after_error();
    /* Clear the routine before calling it, so that an error inside it does not call it again. */
    void (*routine)(char *) = atomic_exchange(&program_routine, NULL);
    if (routine) {
        routine(report);
        fflush(NULL);
    }
    /* Skip the exit handlers, which would wait for queues and for locks that this thread may hold. */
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

/* Prints the driver's messages. Each is written with a single call, so that the messages of parallel compiles do not
 * interleave. */
#include "driver/report.h"

#include "support/arena.h"

#include <stdio.h>

static void report(const char *kind, const char *format, va_list arguments)
{
    struct arena *arena = arena_create();
    fputs(arena_format(arena, "accc: %s: %s\n", kind, arena_format_list(arena, format, arguments)), stderr);
    arena_destroy(arena);
}

bool report_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("error", format, arguments);
    va_end(arguments);
    return false;
}

void report_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("warning", format, arguments);
    va_end(arguments);
}

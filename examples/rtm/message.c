// Prints each message with one call, so that the lines of several ranks do not mix.
#include "message.h"

#include "ranks.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool quiet;

static void print(const char *prefix, const char *format, va_list arguments)
{
    char text[8192];
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "%s%s\n", prefix, text);
}

void message_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print("rtm: error: ", format, arguments);
    va_end(arguments);
    ranks_exit(EXIT_FAILURE);
}

void message_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (ranks_self() == 0)
        print("rtm: warning: ", format, arguments);
    va_end(arguments);
}

void message_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (ranks_self() == 0 && !quiet)
        print("", format, arguments);
    va_end(arguments);
}

void message_progress(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!quiet)
        print("", format, arguments);
    va_end(arguments);
}

void message_be_quiet(void)
{
    quiet = true;
}

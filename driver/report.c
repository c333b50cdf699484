/* A message is written in one piece, so that those of parallel compiles do not interleave. */
#include "driver/report.h"

#include "support/arena.h"

#include <stdio.h>

bool report_error(const char *format, ...)
{
    struct arena *arena = arena_create();
    va_list arguments;
    va_start(arguments, format);
    fputs(arena_format(arena, "accc: error: %s\n", arena_format_list(arena, format, arguments)), stderr);
    va_end(arguments);
    arena_destroy(arena);
    return false;
}

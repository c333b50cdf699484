/* Checked wrappers of open_memstream and vasprintf. */
#include "runtime/libacc/base/text.h"

#include "runtime/libacc/base/error.h"

#include <stdarg.h>
#include <stdbool.h>

static void require(bool has_memory)
{
    if (!has_memory)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "no host memory is left for a text");
}

void text_open(struct text *text)
{
    text->stream = open_memstream(&text->bytes, &text->length);
    require(text->stream);
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(text->stream, format, arguments);
    va_end(arguments);
    require(length >= 0);
}

char *text_close(struct text *text)
{
    require(fclose(text->stream) == 0 && text->bytes);
    return text->bytes;
}

char *text_format(const char *format, ...)
{
    char *result;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&result, format, arguments);
    va_end(arguments);
    require(length >= 0);
    return result;
}

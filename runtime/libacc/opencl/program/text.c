/* Checked wrappers of open_memstream and vasprintf. */
#include "runtime/libacc/opencl/program/text.h"

#include "runtime/libacc/base/error.h"

#include <stdarg.h>
#include <stdbool.h>

static void require(bool has_memory)
{
    if (!has_memory)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "the host has no memory left for the text of an OpenCL program");
}

void opencl_text_open(struct opencl_text *text)
{
    text->stream = open_memstream(&text->bytes, &text->length);
    require(text->stream);
}

void opencl_text_add(struct opencl_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(text->stream, format, arguments);
    va_end(arguments);
    require(length >= 0);
}

char *opencl_text_close(struct opencl_text *text)
{
    require(fclose(text->stream) == 0 && text->bytes);
    return text->bytes;
}

char *opencl_text_format(const char *format, ...)
{
    char *result;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&result, format, arguments);
    va_end(arguments);
    require(length >= 0);
    return result;
}

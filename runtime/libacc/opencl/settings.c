/* Reads and checks environment variables. */
#include "runtime/libacc/opencl/settings.h"

#include "runtime/libacc/base/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

const char *settings_text(const char *variable)
{
    const char *text = secure_getenv(variable);
    return text && *text ? text : NULL;
}

size_t settings_bytes(const char *variable, size_t fallback)
{
    static const char units[] = "KMG";
    const char *text = settings_text(variable);
    if (!text)
        return fallback;

    char *end;
    errno = 0;
    size_t count = strtoul(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || errno || end[unit ? 1 : 0] || count == 0 || count > SIZE_MAX >> shift)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "%s is '%s', but must be a size such as 65536, 64M or 2G", variable,
                    text);
    return count << shift;
}

size_t settings_count(const char *variable, size_t fallback, size_t most)
{
    const char *text = settings_text(variable);
    if (!text)
        return fallback;
    char *end;
    size_t count = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || count > most)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "%s is '%s', but must be a number from 0 to %zu", variable, text,
                    most);
    return count;
}

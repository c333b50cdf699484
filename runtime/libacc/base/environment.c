/* Reads and checks environment variables. */
#include "runtime/libacc/base/environment.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

char *environment_word(const char *name)
{
    const char *text = getenv(name);
    if (!text)
        return NULL;
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    if (length == 0)
        return NULL;

    /* Not tolower, which follows the user's locale. */
    char *word = memory_allocate(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        word[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    return word;
}

bool environment_number(const char *name, long least, long most, long *value)
{
    char *word = environment_word(name);
    if (!word)
        return false;
    char *end;
    errno = 0;
    *value = strtol(word, &end, 10);
    if (*end || errno || *value < least || *value > most)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "%s is '%s', but must be a whole number from %ld to %ld", name,
                    getenv(name), least, most);
    free(word);
    return true;
}

const char *environment_text(const char *variable)
{
    const char *text = secure_getenv(variable);
    return text && *text ? text : NULL;
}

size_t environment_bytes(const char *variable, size_t fallback)
{
    static const char units[] = "KMG";
    const char *text = environment_text(variable);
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

/* The tools' lock, errors and memory. */
#include "runtime/extensions/tools/common.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct accc_prof *tools_extension;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool has_lock;

void tools_lock(void)
{
    pthread_mutex_lock(&lock);
    has_lock = true;
}

void tools_unlock(void)
{
    has_lock = false;
    pthread_mutex_unlock(&lock);
}

bool tools_have_lock(void)
{
    return has_lock;
}

void tools_fail(acc_error_t code, const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tools_extension->fail(code, message);
    abort();
}

void *tools_require(void *memory)
{
    if (!memory)
        tools_fail(acc_error_out_of_memory, "no host memory is left for the profile");
    return memory;
}

void *tools_allocate(size_t count, size_t size)
{
    return tools_require(calloc(count ? count : 1, size));
}

void *tools_copy(const void *source, size_t bytes)
{
    return memcpy(tools_allocate(bytes, 1), source, bytes);
}

void *tools_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 8;
    return tools_require(reallocarray(items, *capacity, size));
}

const char *tools_verb(enum accc_work work)
{
    static const char *const verbs[] = {"", "launch", "upload", "download", "copy", "zero", "prepare"};
    return verbs[work];
}

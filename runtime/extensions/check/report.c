/* Prints reports, and remembers them so that a loop around a region does not repeat them. */
#include "runtime/extensions/check/report.h"

#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct reported {
    struct report_text key;
    UT_hash_handle hh;
};

static struct reported *reported;
static atomic_uint error_count;

bool report_is_due(enum mistake mistake, const char *file, int line, const char *variable)
{
    if (check_settings()->is_ignored[mistake])
        return false;
    struct report_text key = {""};
    report_append(&key, "%d %d %s %s", mistake, line, variable, file);
    struct reported *entry;
    HASH_FIND_STR(reported, key.text, entry);
    if (entry)
        return false;
    entry = memory_allocate(1, sizeof *entry);
    entry->key = key;
    HASH_ADD_STR(reported, key.text, entry);
    return true;
}

__attribute__((format(printf, 5, 0))) static void print_report(enum mistake mistake, bool is_error, const char *file,
                                                               int line, const char *format, va_list arguments)
{
    char message[8 * sizeof(struct report_text)];
    vsnprintf(message, sizeof message, format, arguments);
    int first_line = (int)strcspn(message, "\n");
    struct report_text place = {""};
    report_append(&place, line ? "%s:%d" : "%s", file, line);
    fflush(stdout);
    fprintf(stderr, "%s: %s: %.*s [acc_check_%s]%s\n", place.text, is_error ? "error" : "warning", first_line, message,
            mistake_name(mistake), message + first_line);
    error_count += is_error;
    if (check_settings()->stops)
        report_fail_if_any();
}

void report(enum mistake mistake, const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_report(mistake, true, file, line, format, arguments);
    va_end(arguments);
}

void report_warning(enum mistake mistake, const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_report(mistake, check_settings()->is_strict, file, line, format, arguments);
    va_end(arguments);
}

void report_fail_if_any(void)
{
    unsigned count = error_count;
    if (count == 0)
        return;
    fprintf(stderr, "libacc: -acc=check found %u mistake%s\n", count, count == 1 ? "" : "s");
    fflush(NULL);
    _exit(1);
}

void report_forget_errors(void)
{
    error_count = 0;
}

void report_append(struct report_text *text, const char *format, ...)
{
    size_t length = strlen(text->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->text + length, sizeof text->text - length, format, arguments);
    va_end(arguments);
}

struct report_text report_object(const struct accc_check_access *access, const long *subscripts)
{
    struct report_text object = {""};
    const char *rest = access->pattern;
    for (const char *blank; subscripts && (blank = strstr(rest, "[]")); rest = blank + 2)
        report_append(&object, "%.*s[%ld]", (int)(blank - rest), rest, *subscripts++);
    report_append(&object, "%s", rest);
    return object;
}

/* The checker's messages. Callers hold the checker's lock. */
#ifndef EXTENSIONS_CHECK_REPORT_H
#define EXTENSIONS_CHECK_REPORT_H

#include "accc_check.h"
#include "runtime/extensions/check/settings.h"

/* Whether a mistake should be reported: its kind is not ignored, and it is the first for this kind, place and
 * variable. */
bool report_is_due(enum mistake mistake, const char *file, int line, const char *variable);

/* Prints "file:line: error: MESSAGE [acc_check_...]". Lines after the message's first are printed as they are. With
 * `stop`, an error ends the process. */
void report(enum mistake mistake, const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Like report, for something that may not be a mistake. It is a warning, unless ACC_CHECK has `strict`. */
void report_warning(enum mistake mistake, const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Ends the process with status 1 if it has reported an error. This needs no lock. */
void report_fail_if_any(void);
/* Resets the count of errors, in a forked child. */
void report_forget_errors(void);

struct report_text {
    char text[512];
};

void report_append(struct report_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* What is accessed, such as "a[3][4].x". */
struct report_text report_object(const struct accc_check_access *access, const long *subscripts);

#endif

/* Reads environment variables. Values are case-insensitive and may have white space around them (section 4). A variable
 * that holds only white space counts as unset. */
#ifndef LIBACC_BASE_ENVIRONMENT_H
#define LIBACC_BASE_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* The value, trimmed and in lower case, or null if the variable is unset. The caller frees it. */
char *environment_word(const char *name);

/* Returns false if the variable is unset. Anything but a whole number in the range is a fatal error that names the
 * variable. */
bool environment_number(const char *name, long least, long most, long *value);

/* The value exactly as it is, with no trimming or change of case. Null if the variable is unset or empty, or if the
 * program is set-user-ID. */
const char *environment_text(const char *variable);
/* A positive size with an optional K, M or G, or `fallback` if environment_text gives null. Any other value is an error
 * that names the variable. */
size_t environment_bytes(const char *variable, size_t fallback);

#endif

/* Environment variables. Their values may have blanks around them, in any case (section 4); a blank one is unset. */
#ifndef LIBACC_BASE_ENVIRONMENT_H
#define LIBACC_BASE_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* The value in lower case, to be freed; or null. */
char *environment_word(const char *name);

/* False if it is unset. Anything but a whole number in the range is a fatal error that names the variable. */
bool environment_number(const char *name, long least, long most, long *value);

/* These two take the value as it is. The first gives null if it is unset or empty, or if the program is set-user-ID. */
const char *environment_text(const char *variable);
/* A positive size with an optional K, M or G. Any other value is an error that names the variable. */
size_t environment_bytes(const char *variable, size_t fallback);

#endif

/* The checker's settings, from the environment variables ACC_CHECK and PCAST_COMPARE. */
#ifndef EXTENSIONS_CHECK_SETTINGS_H
#define EXTENSIONS_CHECK_SETTINGS_H

#include <stdbool.h>

enum mistake {
    MISTAKE_DIFFERENCE,
    MISTAKE_DEPENDENCE,
    MISTAKE_STALE,
    MISTAKE_UNWRITTEN,
    MISTAKE_ABSENT,
    MISTAKE_MAPPED,
    MISTAKE_UNCHECKED, /* not the program's mistake: the checker could not follow a kernel */
    MISTAKE_KINDS
};

struct check_settings {
    bool is_ignored[MISTAKE_KINDS];
    bool stops;
    bool is_strict;     /* warnings are errors */
    bool has_tolerance; /* the user's tolerance replaces the checker's own estimate */
    double absolute, relative;
};

/* Read on first use. A bad value is a fatal error that names the variable. */
const struct check_settings *check_settings(void);

/* The name used in reports, and after `no` in ACC_CHECK. */
const char *mistake_name(enum mistake mistake);

#endif

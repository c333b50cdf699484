/* Every option that the driver has to understand, each listed once. Any other goes to the host compiler. */
#ifndef DRIVER_OPTIONS_TABLE_H
#define DRIVER_OPTIONS_TABLE_H

#include "support/arena.h"

#include <stdio.h>

enum option_form {
    FORM_FLAG,     /* -c */
    FORM_PREFIX,   /* -O, -O2 */
    FORM_SEPARATE, /* -Xlinker value */
    FORM_VALUE,    /* -Ivalue, -I value */
    FORM_OPTIONAL, /* -acc, -acc=value */
    FORM_EQUALS,   /* -ta=value, -ta value */
};

enum option_role {
    /* Passed to the host compiler. The role says which of its runs need the option. */
    ROLE_COMPILER,
    ROLE_LAYOUT,       /* changes types or the dialect, so libclang needs it too */
    ROLE_PREPROCESSOR, /* has no effect on preprocessed input */
    ROLE_LAST_RUN,     /* for the assembler, or would change accc's preprocessed text */
    ROLE_CXX_ONLY,     /* the host compiler would complain of it for a C file */
    ROLE_LINKER,
    ROLE_LIBRARY,
    ROLE_LANGUAGE,
    ROLE_STAGE,
    ROLE_WRITE_DEPENDENCIES,
    ROLE_DEPENDENCY_FILE,
    ROLE_DEPENDENCY_TARGET,
    ROLE_OPTIMIZE,
    ROLE_NO_WARNINGS,
    ROLE_WARNINGS_ARE_ERRORS,
    ROLE_WARNINGS_ARE_NOT_ERRORS,
    ROLE_SHARED,
    ROLE_STATIC,
    ROLE_RELOCATABLE,
    ROLE_VERBOSE,
    /* The driver's own. */
    ROLE_OUTPUT,
    ROLE_ENABLE,
    ROLE_DISABLE,
    ROLE_DEVICE,
    ROLE_CUDA,
    ROLE_CUDA_LIBRARIES,
    ROLE_FEEDBACK,
    ROLE_SCALAR_MATH,
    ROLE_VECTOR_MATH,
    ROLE_TRAPS,
    ROLE_FLUSH_RESULTS,  /* subnormal results become zero, or with "no" in the name they do not */
    ROLE_FLUSH_OPERANDS, /* the same for subnormal operands */
    ROLE_FAST,
    ROLE_PROCESSOR,
    ROLE_RUN_PATH,
    ROLE_STATIC_RUNTIME,
    ROLE_CXX_LIBRARY,
    ROLE_KEEP,
    ROLE_DUMP,
    ROLE_STEPS,
    ROLE_VERIFY,
    ROLE_HELP,
    ROLE_VERSION,
    ROLE_ALIAS, /* stands for `meaning` with the option's value appended; an optional value is dropped */
    ROLE_IGNORED,
    ROLE_REFUSED, /* an error, and `meaning` is the remedy */
};

/* Where a command stops. If it has options for several stages, the earliest counts. STAGE_NO_SOURCE_NEEDED is for
 * options such as -M, which the host compiler can carry out without accc translating anything. */
enum stage { STAGE_NO_SOURCE_NEEDED, STAGE_PREPROCESS, STAGE_COMPILE, STAGE_LINK };

struct option {
    const char *name;
    enum option_form form;
    enum option_role role;
    const char *meaning;
    enum stage stage;
    const char *usage, *help; /* for --help, or null */
};

/* The option with the longest name that fits `word`, or null. `value` is what is joined to the name, or null. */
const struct option *option_find(const char *word, const char **value);

/* For a word that is not in the table: the option that it seems to be a misspelling of, or null. */
const char *option_suggest(struct arena *arena, const char *word);

void option_print_help(FILE *stream);

#endif

/* The host compiler preprocesses, so that accc and it see the same program. */
#ifndef DRIVER_PREPROCESS_PREPROCESS_H
#define DRIVER_PREPROCESS_PREPROCESS_H

#include "driver/job.h"

struct preprocessed {
    bool is_changed;           /* if false, the source needs no translation and the other fields are not set */
    string_list directives;    /* what follows `acc` in each */
    struct text text;          /* as frontend_parse takes it */
    string_list strict_flags;  /* the options that its pragmas amount to: see pragmas.h */
    bool has_steering_pragmas; /* see pragmas_steer_compiler */
    bool host_is_clang, has_openmp;
    bool relaxes_math, has_fma;
    enum processor processor;
    int host_version;
    const char *standard_flag; /* the -std= that matches the host compiler's language */
};

/* Also writes the dependency file, if one was asked for. Returns false after a message. */
bool preprocess_for_translation(const struct job *job, const struct input *input, struct preprocessed *unit);

/* Appends the preprocessed text of a source that is not C. Returns false after a message. */
bool preprocess_foreign(const struct job *job, const struct input *input, struct text *text);

/* Carries out -E. Macros in directives are expanded, so that the output compiles to the same program and a compiler
 * cache sees a change in them. */
bool preprocess_for_user(const struct job *job, const struct input *input);

#endif

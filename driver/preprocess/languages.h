/* Sources in other languages than C go to the host compiler as they are, and it would ignore their directives. */
#ifndef DRIVER_PREPROCESS_LANGUAGES_H
#define DRIVER_PREPROCESS_LANGUAGES_H

#include "driver/job.h"

/* Whether the input is in a language that may have directives, but not C: C++, Objective-C, CUDA or Fortran. */
bool language_is_foreign(struct arena *arena, const struct input *input);

/* For such an input. Returns false after reporting its first directive, or why it cannot be read. */
bool language_refuse_directives(const struct job *job, const struct input *input);

#endif

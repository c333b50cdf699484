/* From a preprocessed file with directives to an object, or whatever else -S or -fsyntax-only asks for. */
#ifndef DRIVER_STEPS_COMPILE_H
#define DRIVER_STEPS_COMPILE_H

#include "driver/preprocess/preprocess.h"

/* `object` is a temporary for the link that follows, or null to write where the command line says. Returns false
 * after a message. */
bool compile(const struct job *job, const struct input *input, const struct preprocessed *unit, const char *object);

/* The same for a C file that needs no translation. */
bool compile_unchanged(const struct job *job, const struct input *input, const char *object);

#endif

/* A translation with much device code is compiled in parts, side by side, which are then linked into one object. */
#ifndef DRIVER_STEPS_PARTS_H
#define DRIVER_STEPS_PARTS_H

#include "driver/preprocess/preprocess.h"

/* Sets the options that say whether the translation may have parts. Returns false after a message. */
bool parts_allow(const struct job *job, const struct preprocessed *unit, struct compile_options *options);

enum parts_outcome {
    PARTS_COMPILED,
    PARTS_REFUSED, /* the host compiler has reported an error in the user's code */
    PARTS_FAILED   /* it failed in another way, without a message, so the caller must compile the whole */
};

/* `paths` are temporaries, of which the first has the user's code. `flags` are all that the host compiler needs but its
 * input and output. */
enum parts_outcome parts_compile(const struct job *job, string_list flags, string_list paths, const char *output);

#endif

/* Macro expansion inside directives, which OpenACC asks for (section 2.1) and no host preprocessor does in full:
 * gcc's -fopenacc skips `set`, `init` and `shutdown`, and clang's expands nothing. */
#ifndef DRIVER_PREPROCESS_REPLAY_H
#define DRIVER_PREPROCESS_REPLAY_H

#include "driver/job.h"
#include "driver/preprocess/lines.h"

/* `text` is the output of -E -dD and `lines` are its lines. Appends to `directives` what follows `acc` in each
 * directive, expanded. Returns false after a message. */
bool replay_directives(const struct job *job, const struct text *text, line_list lines, string_list *directives);

#endif

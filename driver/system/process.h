/* Runs other programs. Arguments go to them as they are: no shell is involved. */
#ifndef DRIVER_SYSTEM_PROCESS_H
#define DRIVER_SYSTEM_PROCESS_H

#include "support/list.h"
#include "support/text.h"

#include <sys/types.h>

enum { STREAM_COUNT = 3 };

/* A stream that is null here stays the driver's own. */
struct process {
    string_list command;
    const struct text *input;
    struct text *output, *errors;
    bool echo; /* print the command first, for -v */
};

/* Returns the exit status; 1, after a message, if the program could not start or was killed. */
int process_run(struct arena *arena, const struct process *process);

struct running_process {
    struct process process;
    pid_t child;
    int streams[STREAM_COUNT];
    int error; /* an errno value, if it could not start */
};

/* The same in two halves, so that several may run at once. */
struct running_process process_start(struct arena *arena, const struct process *process);
int process_finish(const struct running_process *running);

#endif

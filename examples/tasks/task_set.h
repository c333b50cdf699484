/* A task-set file has a kernel, a class and a size on each line. The class is 0 to 10 or `auto`, and `#` starts a
 * comment. */
#ifndef TASK_SET_H
#define TASK_SET_H

#include "kernels.h"

struct task {
    const struct kernel *kernel;
    int tenths; /* or ACCC_SPLIT_AUTO */
    int size;
};

/* Returns how many there are, which is at least one. Anything wrong ends the program with a message. */
int read_task_set(const char *path, struct task **tasks);

#endif

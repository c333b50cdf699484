/* Decides whether a link without -acc needs libacc all the same, because some of its objects use OpenACC. */
#ifndef DRIVER_STEPS_LINK_NEEDS_H
#define DRIVER_STEPS_LINK_NEEDS_H

#include "driver/job.h"

/* A quick test, which runs no program. If it is false, the link does not need libacc, or already names it. */
bool link_needs_are_possible(const struct job *job);

struct link_needs {
    bool needs_libacc;
    unsigned targets; /* the ACCC_TARGET_ bits of all the objects with directives; 0 if only the API is called */
};

/* The exact answer, from a trial of the link that `arguments` describe, without -o. The trial reads the command's
 * sources too. Returns false after a message; a trial that fails is no error. */
bool link_needs_find(const struct job *job, string_list arguments, struct link_needs *needs);

#endif

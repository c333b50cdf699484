/* Where the host waits for the synchronous work of a device that has memory of its own. */
#ifndef LOWERING_DIRECTIVES_WAITS_H
#define LOWERING_DIRECTIVES_WAITS_H

#include "lowering/plan.h"

/* Code in a chain that says, before it runs, whether the device's work may stay unfinished through it. */
struct gate {
    struct span span;
    bool is_statement; /* else it is an expression */
    bool is_shut;      /* the host waits */
    /* Otherwise the host waits unless each of these, as the program is linked, is a function that `is_exported`. */
    function_list doubted;
};

struct gated_chain {
    struct span span;
    LIST(struct gate) gates; /* outer ones first */
};

/* A loop that launches kernels and calls functions, for -Minfo. */
struct calling_loop {
    const struct function *function;
    size_t offset;
    function_list awaited; /* the host waits before it calls these */
    function_list doubted; /* and before these, unless they have directives */
};

struct waits {
    LIST(struct gated_chain) chains;
    function_list exported; /* of external linkage, with a chain for a body: the object file tells others so */
    function_list doubted;  /* of all the gates */
    LIST(struct calling_loop) loops;
};

#endif

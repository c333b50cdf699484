/* Where the host waits for synchronous directives, on a device that has its own memory. waits.c explains the method,
 * and chains.h says what a chain is. */
#ifndef LOWERING_DIRECTIVES_WAITS_H
#define LOWERING_DIRECTIVES_WAITS_H

#include "lowering/plan.h"

/* A gate is a check that runs before a statement or expression in a chain. It decides whether the host must first wait
 * for the device, or may leave the device's work unfinished. */
struct gate {
    struct span span;
    bool is_statement; /* else it is an expression */
    bool is_shut;      /* the host always waits here */
    /* If the gate is not shut, the host waits unless each of these callees turns out, in the linked program, to be in
     * the `exported` list of its own file. */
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
    function_list doubted; /* and before it calls these, unless they turn out to have directives */
};

struct waits {
    LIST(struct gated_chain) chains;
    /* External functions whose bodies are chains; the object file announces them to other files. */
    function_list exported;
    function_list doubted; /* the doubted callees of all the gates */
    LIST(struct calling_loop) loops;
};

#endif

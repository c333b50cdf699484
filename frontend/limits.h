/* Limits on the size of a program. The front end refuses a program that exceeds one, before any pass starts.
 * docs/options.md states them. scan/nesting.c limits the depth of expressions and statements. */
#ifndef FRONTEND_LIMITS_H
#define FRONTEND_LIMITS_H

enum {
    MOST_DIRECTIVE_TOKENS = 20000,
    MOST_REDUCTIONS = 256, /* on one directive */
    MOST_LOOP_DEPTH = 32,
    MOST_STATEMENTS = 100000, /* semicolons in one definition that libclang sees */
    MOST_TYPE_DEPTH = 1000,
    MOST_TYPE_PARTS = 250000 /* members and parameters of one type, counted recursively and with repeats */
};

#endif

/* How large a program may be, past which the front end refuses it before any pass starts. docs/options.md states them.
 * The depth of expressions and statements is bounded in scan/nesting.c. */
#ifndef FRONTEND_LIMITS_H
#define FRONTEND_LIMITS_H

enum {
    MOST_DIRECTIVE_TOKENS = 20000,
    MOST_REDUCTIONS = 256, /* on one directive */
    MOST_LOOP_DEPTH = 32,
    MOST_STATEMENTS = 100000, /* semicolons in one definition that libclang sees */
    MOST_TYPE_DEPTH = 1000,
    MOST_TYPE_PARTS = 250000 /* members and parameters, with those of their types, however often each recurs */
};

#endif

/* The syntax of OpenACC as two tables: one row for each spelling of a directive, and one for each of a clause. */
#ifndef FRONTEND_DIRECTIVES_TABLE_H
#define FRONTEND_DIRECTIVES_TABLE_H

#include "frontend/directive.h"

/* Sets of directives. A combined construct is in the sets of both its parts. */
enum directive_set {
    ON_PARALLEL = 1 << DIRECTIVE_PARALLEL,
    ON_SERIAL = 1 << DIRECTIVE_SERIAL,
    ON_KERNELS = 1 << DIRECTIVE_KERNELS,
    ON_LOOP = 1 << DIRECTIVE_LOOP,
    ON_DATA = 1 << DIRECTIVE_DATA,
    ON_HOST_DATA = 1 << DIRECTIVE_HOST_DATA,
    ON_ATOMIC = 1 << DIRECTIVE_ATOMIC,
    ON_ENTER_DATA = 1 << DIRECTIVE_ENTER_DATA,
    ON_EXIT_DATA = 1 << DIRECTIVE_EXIT_DATA,
    ON_UPDATE = 1 << DIRECTIVE_UPDATE,
    ON_WAIT = 1 << DIRECTIVE_WAIT,
    ON_INIT = 1 << DIRECTIVE_INIT,
    ON_SHUTDOWN = 1 << DIRECTIVE_SHUTDOWN,
    ON_SET = 1 << DIRECTIVE_SET,
    ON_DECLARE = 1 << DIRECTIVE_DECLARE,
    ON_ROUTINE = 1 << DIRECTIVE_ROUTINE,
    ON_COMPUTE = ON_PARALLEL | ON_SERIAL | ON_KERNELS,
    ON_CONSTRUCT = ON_COMPUTE | ON_LOOP | ON_DATA | ON_HOST_DATA | ON_ATOMIC,
    ON_DEVICE_CONTROL = ON_INIT | ON_SHUTDOWN | ON_SET
};

struct directive_syntax {
    const char *name;
    enum directive_kind kind;
    bool is_combined;
    bool is_dialect; /* a spelling of PGI's from before the standard */
    /* If not null, the directive needs at least one clause that lists it in `essential_on`. This text names those
     * clauses for the error message. */
    const char *needs;
};

enum argument_form {
    ARGUMENT_NONE,
    ARGUMENT_ITEMS,       /* ([modifiers:] var-list) */
    ARGUMENT_REDUCTION,   /* (operator: var-list) */
    ARGUMENT_VALUE,       /* ([keyword:] expression) */
    ARGUMENT_VALUES,      /* (expression-list) */
    ARGUMENT_TILE,        /* a list of expressions and `*` */
    ARGUMENT_WAIT,        /* ([devnum: expression:] [queues:] expression-list) */
    ARGUMENT_GANG,        /* a list of [num:] expression, dim: constant, static: expression or `*` */
    ARGUMENT_COLLAPSE,    /* ([force:] constant) */
    ARGUMENT_DEFAULT,     /* (none) or (present) */
    ARGUMENT_NAME,        /* (name) or ("name") */
    ARGUMENT_DEVICE_TYPES /* a list of names, or `*` */
};

struct clause_syntax {
    const char *name;
    enum clause_kind kind;
    enum argument_form form;
    unsigned allowed_on;   /* this and the next two fields are masks of enum directive_set */
    unsigned dialect_on;   /* the directives on which only PGI allows the clause */
    unsigned essential_on; /* see directive_syntax.needs */
    unsigned modifiers;    /* the modifiers that the clause accepts */
    const char *keyword;   /* for ARGUMENT_VALUE: the optional keyword before the value */
    bool argument_is_optional;
    bool follows_device_type; /* the clause may come after `device_type` */
    bool is_ignored;          /* a hint that has no bearing on results */
};

extern const struct directive_syntax directive_table[];
extern const struct clause_syntax clause_table[];
/* Both tables above end with a row that has no name, and the first row of each kind has its standard spelling. The
 * function says whether a directive is in a mask of enum directive_set. */

bool directive_is_in(const struct directive *directive, unsigned set);

#endif

/* An OpenACC directive after parsing and type checking, as later passes see it. The front end has already checked
 * everything that needs only the directive itself: spelling, which clauses it allows, repeated and conflicting clauses,
 * the types of expressions, and the form of subarrays. Older spellings (`pcopy`, `update host`, `region`) have been
 * replaced by their modern ones. */
#ifndef FRONTEND_DIRECTIVE_H
#define FRONTEND_DIRECTIVE_H

#include "frontend/tree/tree.h"

enum directive_kind {
    DIRECTIVE_PARALLEL,
    DIRECTIVE_SERIAL,
    DIRECTIVE_KERNELS,
    DIRECTIVE_LOOP,
    DIRECTIVE_DATA,
    DIRECTIVE_HOST_DATA,
    DIRECTIVE_ATOMIC,
    DIRECTIVE_ENTER_DATA,
    DIRECTIVE_EXIT_DATA,
    DIRECTIVE_UPDATE,
    DIRECTIVE_WAIT, /* its argument is a CLAUSE_WAIT, which is always there */
    DIRECTIVE_INIT,
    DIRECTIVE_SHUTDOWN,
    DIRECTIVE_SET,
    DIRECTIVE_CACHE, /* its argument is a CLAUSE_CACHE */
    DIRECTIVE_DECLARE,
    DIRECTIVE_ROUTINE
};

enum clause_kind {
    /* These clauses list variables and subarrays, in `items`. */
    CLAUSE_COPY,
    CLAUSE_COPYIN,
    CLAUSE_COPYOUT,
    CLAUSE_CREATE,
    CLAUSE_NO_CREATE,
    CLAUSE_PRESENT,
    CLAUSE_DEVICEPTR,
    CLAUSE_ATTACH,
    CLAUSE_DETACH,
    CLAUSE_DELETE,
    CLAUSE_DEVICE_RESIDENT,
    CLAUSE_LINK,
    CLAUSE_UPDATE_SELF,
    CLAUSE_UPDATE_DEVICE,
    CLAUSE_USE_DEVICE,
    CLAUSE_PRIVATE,
    CLAUSE_FIRSTPRIVATE,
    CLAUSE_REDUCTION, /* its operator is in `op` */
    CLAUSE_CACHE,
    /* These clauses have expressions as arguments, in `values`. */
    CLAUSE_IF,
    CLAUSE_SELF,  /* no value means true */
    CLAUSE_ASYNC, /* has at most one value */
    CLAUSE_WAIT,  /* no value means every queue; `device_number` holds devnum: */
    CLAUSE_NUM_GANGS,
    CLAUSE_NUM_WORKERS,
    CLAUSE_VECTOR_LENGTH,
    CLAUSE_GANG,   /* the value, if any, is the number of gangs; `number` holds dim: (else 0), `chunk` static: */
    CLAUSE_WORKER, /* has at most one value */
    CLAUSE_VECTOR,
    CLAUSE_TILE, /* innermost loop first; null for `*` */
    CLAUSE_DEVICE_NUM,
    CLAUSE_DEFAULT_ASYNC,
    /* Others. */
    CLAUSE_COLLAPSE, /* the number of loops is in `number` */
    CLAUSE_BIND,     /* the function is in `bound` */
    /* The types are in `names`, in lower case. Only init, shutdown and set keep this clause. On other directives it
     * becomes the `devices` mask of the clauses that follow it. */
    CLAUSE_DEVICE_TYPE,
    CLAUSE_DEFAULT_NONE,
    CLAUSE_DEFAULT_PRESENT,
    CLAUSE_SEQ,
    CLAUSE_AUTO,
    CLAUSE_INDEPENDENT,
    CLAUSE_FINALIZE,
    CLAUSE_IF_PRESENT,
    CLAUSE_NOHOST,
    CLAUSE_READ,
    CLAUSE_WRITE,
    CLAUSE_UPDATE, /* an atomic directive always has one of these four */
    CLAUSE_CAPTURE
};

enum modifier {
    MODIFIER_ZERO = 1,
    MODIFIER_READONLY = 2,
    MODIFIER_ALWAYS_IN = 4, /* `always` sets whichever of these two its clause can use */
    MODIFIER_ALWAYS_OUT = 8,
    MODIFIER_CAPTURE = 16,
    MODIFIER_FORCE = 32
};

/* The kinds of device that a `device_type` clause can select. `host` and `multicore` mean DEVICE_CPU; `nvidia`,
 * `radeon`, `opencl` and `gpu` mean DEVICE_OPENCL. */
enum device_kind { DEVICE_CPU, DEVICE_OPENCL, DEVICE_KIND_COUNT };

/* One `[lower:length]` of a subarray. Both bounds are always present and have type long: the front end fills in omitted
 * ones from the array's type. */
struct range {
    struct expr *lower, *length;
};

/* One variable or subarray in a clause, such as `a`, `s.p[0:n]`, `m[i][0:n]` or `rows[0:n][0:m]`. Subscripts before the
 * first range are part of `base`. A subscript after it becomes a range of length 1. If a clause that moves or
 * privatises data names a parameter such as `double a[n]` without bounds, the declared bound becomes its range. */
struct clause_item {
    const char *text; /* as written, after macro expansion, without spaces */
    size_t offset;
    struct variable *variable; /* the variable that the item starts with */
    struct expr *base;         /* an lvalue; an array is not converted to a pointer */
    LIST(struct range) ranges;
};

struct clause {
    enum clause_kind kind;
    size_t offset;
    unsigned modifiers;
    unsigned devices; /* bit d is set if the clause applies to device kind d, by the rules of OpenACC 2.4 */
    LIST(struct clause_item *) items;
    expr_list values;
    enum operator_kind op;
    int number;
    struct expr *chunk, *device_number;
    struct function *bound; /* if the unit does not declare this function, it gets the routine's type */
    string_list names;
};

struct directive {
    enum directive_kind kind;
    bool is_combined; /* `parallel loop`, `serial loop` or `kernels loop`: holds the clauses of both */
    bool may_compare; /* an atomic directive that stands for `omp atomic compare` */
    struct span span; /* the whole `#pragma` line, without its newline */
    LIST(struct clause *) clauses;
};

/* The directive's standard name, such as "parallel loop". */
const char *directive_name(const struct directive *directive);
const char *clause_name(enum clause_kind kind);

/* Returns the directive's first clause of that kind, or null. `directive` may be null. */
struct clause *directive_clause(const struct directive *directive, enum clause_kind kind);
struct clause *directive_clause_for(const struct directive *directive, enum clause_kind kind, enum device_kind device);

#endif

/* A parsed and typed OpenACC directive. The front end has checked all that the directive alone can show: spelling,
 * which clauses it allows, repeats and exclusions, the types of expressions, and the shape of subarrays. Older
 * spellings (`pcopy`, `update host`, `region`) arrive as their modern ones. */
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
    /* With `items`. */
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
    CLAUSE_REDUCTION, /* and `op` */
    CLAUSE_CACHE,
    /* With `values`. */
    CLAUSE_IF,
    CLAUSE_SELF,  /* none means true */
    CLAUSE_ASYNC, /* none or one */
    CLAUSE_WAIT,  /* none means every queue; and `device_number` */
    CLAUSE_NUM_GANGS,
    CLAUSE_NUM_WORKERS,
    CLAUSE_VECTOR_LENGTH,
    CLAUSE_GANG,   /* none or the number of gangs; and `number` for dim: (else 0), `chunk` for static: */
    CLAUSE_WORKER, /* none or one */
    CLAUSE_VECTOR,
    CLAUSE_TILE, /* innermost loop first; null for `*` */
    CLAUSE_DEVICE_NUM,
    CLAUSE_DEFAULT_ASYNC,
    /* Others. */
    CLAUSE_COLLAPSE,    /* `number` */
    CLAUSE_BIND,        /* `bound` */
    CLAUSE_DEVICE_TYPE, /* `names`, in lower case. Only init, shutdown and set keep it: elsewhere see `devices` */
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

/* What `device_type` can select. `nvidia`, `radeon`, `opencl` and `gpu` are the second; `host` and `multicore` the
 * first. */
enum device_kind { DEVICE_CPU, DEVICE_OPENCL, DEVICE_KIND_COUNT };

/* One `[lower:length]`. Both are there and of type long: omitted ones are filled in from the array's type. */
struct range {
    struct expr *lower, *length;
};

/* `a`, `s.p[0:n]`, `m[i][0:n]`, `rows[0:n][0:m]`. Subscripts before the first range belong to `base`; one after it
 * is a range of length 1. A parameter declared as an array with a bound, named bare in a clause that moves or
 * privatises data, has that bound as its range. */
struct clause_item {
    const char *text; /* as written, after macro expansion, without spaces */
    size_t offset;
    struct variable *variable; /* the name it starts with */
    struct expr *base;         /* an lvalue, not decayed */
    LIST(struct range) ranges;
};

struct clause {
    enum clause_kind kind;
    size_t offset;
    unsigned modifiers;
    unsigned devices; /* bit d: applies to device kind d, once device_type and its overriding are resolved (2.4) */
    LIST(struct clause_item *) items;
    expr_list values;
    enum operator_kind op;
    int number;
    struct expr *chunk, *device_number;
    struct function *bound; /* made with the routine's own type if the unit does not declare it */
    string_list names;
};

struct directive {
    enum directive_kind kind;
    bool is_combined; /* `parallel loop`, `serial loop` or `kernels loop`: holds the clauses of both */
    bool may_compare; /* an atomic directive that stands for `omp atomic compare` */
    struct span span; /* the whole `#pragma` line, without its newline */
    LIST(struct clause *) clauses;
};

/* "parallel loop" */
const char *directive_name(const struct directive *directive);
const char *clause_name(enum clause_kind kind);

/* The first such clause, or null; `directive` may be null. */
struct clause *directive_clause(const struct directive *directive, enum clause_kind kind);
struct clause *directive_clause_for(const struct directive *directive, enum clause_kind kind, enum device_kind device);

#endif

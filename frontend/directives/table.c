/* OpenACC 3.3 chapter 2, the data clause modifiers and `atomic if` of 3.4, and PGI's older spellings. */
#include "frontend/directives/table.h"

const struct directive_syntax directive_table[] = {
    {"parallel", .kind = DIRECTIVE_PARALLEL},
    {"serial", .kind = DIRECTIVE_SERIAL},
    {"kernels", .kind = DIRECTIVE_KERNELS},
    {"parallel loop", DIRECTIVE_PARALLEL, .is_combined = true},
    {"serial loop", DIRECTIVE_SERIAL, .is_combined = true},
    {"kernels loop", DIRECTIVE_KERNELS, .is_combined = true},
    {"loop", .kind = DIRECTIVE_LOOP},
    {"data", DIRECTIVE_DATA, .needs = "a data clause, such as 'copy', or 'default'"},
    {"host_data", DIRECTIVE_HOST_DATA, .needs = "a 'use_device' clause"},
    {"atomic", .kind = DIRECTIVE_ATOMIC},
    {"enter data", DIRECTIVE_ENTER_DATA, .needs = "a 'copyin', 'create' or 'attach' clause"},
    {"exit data", DIRECTIVE_EXIT_DATA, .needs = "a 'copyout', 'delete' or 'detach' clause"},
    {"update", DIRECTIVE_UPDATE, .needs = "a 'self' or 'device' clause"},
    {"wait", .kind = DIRECTIVE_WAIT},
    {"init", .kind = DIRECTIVE_INIT},
    {"shutdown", .kind = DIRECTIVE_SHUTDOWN},
    {"set", DIRECTIVE_SET, .needs = "a 'default_async', 'device_num' or 'device_type' clause"},
    {"cache", .kind = DIRECTIVE_CACHE},
    {"declare", DIRECTIVE_DECLARE, .needs = "a data clause, such as 'create'"},
    {"routine", .kind = DIRECTIVE_ROUTINE},

    {"region", DIRECTIVE_KERNELS, .is_dialect = true},
    {"region for", DIRECTIVE_KERNELS, .is_combined = true, .is_dialect = true},
    {"region loop", DIRECTIVE_KERNELS, .is_combined = true, .is_dialect = true},
    {"kernels for", DIRECTIVE_KERNELS, .is_combined = true, .is_dialect = true},
    {"parallel for", DIRECTIVE_PARALLEL, .is_combined = true, .is_dialect = true},
    {"for", DIRECTIVE_LOOP, .is_dialect = true},
    {"data region", DIRECTIVE_DATA, .is_dialect = true},
    {"data update", DIRECTIVE_UPDATE, .is_dialect = true, .needs = "a 'self' or 'device' clause"},
    {0},
};

enum {
    ON_STRUCTURED = ON_COMPUTE | ON_DATA,
    ON_QUEUED = ON_STRUCTURED | ON_ENTER_DATA | ON_EXIT_DATA | ON_UPDATE,
    ON_SIZED = ON_PARALLEL | ON_KERNELS,
    ON_LEVELLED = ON_LOOP | ON_ROUTINE,

    COPY_MODIFIERS = MODIFIER_ALWAYS_IN | MODIFIER_ALWAYS_OUT | MODIFIER_CAPTURE,
    COPYIN_MODIFIERS = MODIFIER_ALWAYS_IN | MODIFIER_READONLY | MODIFIER_CAPTURE,
    COPYOUT_MODIFIERS = MODIFIER_ALWAYS_OUT | MODIFIER_ZERO | MODIFIER_CAPTURE,
    CREATE_MODIFIERS = MODIFIER_ZERO | MODIFIER_CAPTURE
};

/* The row of a data clause. Such a clause satisfies `needs` on every directive that allows it. */
#define DATA_CLAUSE(spelling, clause, on, its_modifiers) \
    {spelling, clause, ARGUMENT_ITEMS, on, .essential_on = (on), .modifiers = (its_modifiers)}
/* A data clause together with its two older names, such as `pcopy` and `present_or_copy` (OpenACC 2.7). */
#define COPY_CLAUSES(spelling, ...)                                             \
    DATA_CLAUSE(spelling, __VA_ARGS__), DATA_CLAUSE("p" spelling, __VA_ARGS__), \
        DATA_CLAUSE("present_or_" spelling, __VA_ARGS__)

const struct clause_syntax clause_table[] = {
    COPY_CLAUSES("copy", CLAUSE_COPY, ON_STRUCTURED | ON_DECLARE, COPY_MODIFIERS),
    COPY_CLAUSES("copyin", CLAUSE_COPYIN, ON_STRUCTURED | ON_DECLARE | ON_ENTER_DATA, COPYIN_MODIFIERS),
    COPY_CLAUSES("copyout", CLAUSE_COPYOUT, ON_STRUCTURED | ON_DECLARE | ON_EXIT_DATA, COPYOUT_MODIFIERS),
    COPY_CLAUSES("create", CLAUSE_CREATE, ON_STRUCTURED | ON_DECLARE | ON_ENTER_DATA, CREATE_MODIFIERS),
    DATA_CLAUSE("no_create", CLAUSE_NO_CREATE, ON_STRUCTURED, 0),
    DATA_CLAUSE("present", CLAUSE_PRESENT, ON_STRUCTURED | ON_DECLARE, 0),
    DATA_CLAUSE("deviceptr", CLAUSE_DEVICEPTR, ON_STRUCTURED | ON_DECLARE, 0),
    DATA_CLAUSE("attach", CLAUSE_ATTACH, ON_STRUCTURED | ON_ENTER_DATA, 0),
    DATA_CLAUSE("detach", CLAUSE_DETACH, ON_EXIT_DATA, 0),
    DATA_CLAUSE("delete", CLAUSE_DELETE, ON_EXIT_DATA, 0),
    DATA_CLAUSE("device_resident", CLAUSE_DEVICE_RESIDENT, ON_DECLARE, 0),
    DATA_CLAUSE("link", CLAUSE_LINK, ON_DECLARE, 0),
    DATA_CLAUSE("self", CLAUSE_UPDATE_SELF, ON_UPDATE, 0),
    DATA_CLAUSE("host", CLAUSE_UPDATE_SELF, ON_UPDATE, 0),
    DATA_CLAUSE("device", CLAUSE_UPDATE_DEVICE, ON_UPDATE, 0),
    DATA_CLAUSE("use_device", CLAUSE_USE_DEVICE, ON_HOST_DATA, 0),
    {"private", CLAUSE_PRIVATE, ARGUMENT_ITEMS, ON_PARALLEL | ON_SERIAL | ON_LOOP, .dialect_on = ON_KERNELS},
    {"firstprivate", CLAUSE_FIRSTPRIVATE, ARGUMENT_ITEMS, ON_PARALLEL | ON_SERIAL, .dialect_on = ON_KERNELS},
    {"reduction", CLAUSE_REDUCTION, ARGUMENT_REDUCTION, ON_PARALLEL | ON_SERIAL | ON_LOOP, .dialect_on = ON_KERNELS},
    {"cache", CLAUSE_CACHE, ARGUMENT_ITEMS, .modifiers = MODIFIER_READONLY},

    {"if", CLAUSE_IF, ARGUMENT_VALUE, .allowed_on = ON_QUEUED | ON_HOST_DATA | ON_ATOMIC | ON_WAIT | ON_DEVICE_CONTROL},
    {"self", CLAUSE_SELF, ARGUMENT_VALUE, ON_COMPUTE, .argument_is_optional = true},
    {"async", CLAUSE_ASYNC, ARGUMENT_VALUE, ON_QUEUED | ON_WAIT, .argument_is_optional = true,
     .follows_device_type = true},
    {"wait", CLAUSE_WAIT, ARGUMENT_WAIT, ON_QUEUED, .argument_is_optional = true, .follows_device_type = true},
    {"num_gangs", CLAUSE_NUM_GANGS, ARGUMENT_VALUES, ON_SIZED, .follows_device_type = true},
    {"num_workers", CLAUSE_NUM_WORKERS, ARGUMENT_VALUE, ON_SIZED, .follows_device_type = true},
    {"vector_length", CLAUSE_VECTOR_LENGTH, ARGUMENT_VALUE, ON_SIZED, .follows_device_type = true},
    {"gang", CLAUSE_GANG, ARGUMENT_GANG, ON_LEVELLED, .argument_is_optional = true, .follows_device_type = true},
    {"worker", CLAUSE_WORKER, ARGUMENT_VALUE, ON_LEVELLED, .keyword = "num", .argument_is_optional = true,
     .follows_device_type = true},
    {"vector", CLAUSE_VECTOR, ARGUMENT_VALUE, ON_LEVELLED, .keyword = "length", .argument_is_optional = true,
     .follows_device_type = true},
    {"tile", CLAUSE_TILE, ARGUMENT_TILE, ON_LOOP, .follows_device_type = true},
    {"device_num", CLAUSE_DEVICE_NUM, ARGUMENT_VALUE, ON_DEVICE_CONTROL, .essential_on = ON_SET},
    {"default_async", CLAUSE_DEFAULT_ASYNC, ARGUMENT_VALUE, ON_SET, .essential_on = ON_SET},

    {"collapse", CLAUSE_COLLAPSE, ARGUMENT_COLLAPSE, ON_LOOP, .modifiers = MODIFIER_FORCE, .follows_device_type = true},
    {"bind", CLAUSE_BIND, ARGUMENT_NAME, ON_ROUTINE, .follows_device_type = true},
    {"device_type", CLAUSE_DEVICE_TYPE, ARGUMENT_DEVICE_TYPES,
     ON_STRUCTURED | ON_UPDATE | ON_LEVELLED | ON_DEVICE_CONTROL, .essential_on = ON_SET, .follows_device_type = true},
    {"dtype", CLAUSE_DEVICE_TYPE, ARGUMENT_DEVICE_TYPES, ON_STRUCTURED | ON_UPDATE | ON_LEVELLED | ON_DEVICE_CONTROL,
     .essential_on = ON_SET, .follows_device_type = true},
    {"default", CLAUSE_DEFAULT_NONE, ARGUMENT_DEFAULT, ON_STRUCTURED, .essential_on = ON_DATA},
    {"seq", CLAUSE_SEQ, ARGUMENT_NONE, ON_LEVELLED, .follows_device_type = true},
    {"auto", CLAUSE_AUTO, ARGUMENT_NONE, ON_LOOP, .follows_device_type = true},
    {"independent", CLAUSE_INDEPENDENT, ARGUMENT_NONE, ON_LOOP, .follows_device_type = true},
    {"finalize", CLAUSE_FINALIZE, .allowed_on = ON_EXIT_DATA},
    {"if_present", CLAUSE_IF_PRESENT, .allowed_on = ON_UPDATE | ON_HOST_DATA},
    {"nohost", CLAUSE_NOHOST, .allowed_on = ON_ROUTINE},
    {"read", CLAUSE_READ, .allowed_on = ON_ATOMIC},
    {"write", CLAUSE_WRITE, .allowed_on = ON_ATOMIC},
    {"update", CLAUSE_UPDATE, .allowed_on = ON_ATOMIC},
    {"capture", CLAUSE_CAPTURE, .allowed_on = ON_ATOMIC},

    {"local", CLAUSE_CREATE, ARGUMENT_ITEMS, .dialect_on = ON_STRUCTURED | ON_DECLARE,
     .essential_on = ON_DATA | ON_DECLARE},
    {"parallel", CLAUSE_GANG, ARGUMENT_GANG, .dialect_on = ON_LOOP, .argument_is_optional = true},
    {"host", CLAUSE_SEQ, .dialect_on = ON_LOOP},
    {"kernel", .dialect_on = ON_LOOP, .is_ignored = true},
    {"shortloop", .dialect_on = ON_LOOP, .is_ignored = true},
    {"unroll", .form = ARGUMENT_VALUE, .dialect_on = ON_LOOP, .is_ignored = true},
    {"cache", .form = ARGUMENT_ITEMS, .dialect_on = ON_LOOP, .is_ignored = true},
    {0},
};

bool directive_is_in(const struct directive *directive, unsigned set)
{
    return (1U << directive->kind | (directive->is_combined ? ON_LOOP : 0)) & set;
}

/* OpenCL C as a dialect of the shared printer, over the device library in runtime/libacc/opencl/library. What no device
 * can do is refused where it would be printed. */
#ifndef TARGETS_OPENCL_DIALECT_H
#define TARGETS_OPENCL_DIALECT_H

#include "lowering/print/printer.h"
#include "lowering/rewrite.h"
#include "targets/device_code.h"

#define FORMAT(...) arena_format(printer->arena, __VA_ARGS__)

/* The kernel or routine being printed: the printer's context. */
struct opencl_function {
    struct device_code *code;
    struct device_function *function;
    const struct schedule *schedule; /* null in a routine */
    size_t offset;                   /* of the statement being printed */
    bool has_warned_of_narrowing;
    bool uses_context;
    uint64_t slot_bytes;   /* of the widest value that lanes exchange */
    stmt_list heap_arrays; /* their declarations, in the order of the `acc_array_N` that hold them */
};

extern const struct dialect opencl_dialect;

/* ---- dialect.c ---- */

struct opencl_function *opencl_current(const struct printer *printer);
/* `where` may be null. Returns text that stands in for what was refused. */
const char *opencl_refuse(struct printer *printer, const struct expr *where, const char *what, const char *remedy);
/* A node that prints as `text`, which binds as a postfix expression. */
struct expr *opencl_verbatim(struct printer *printer, const struct type *type, const char *text);
/* `value` converted to `type` by a cast, as an argument. */
const char *opencl_argument(struct printer *printer, const struct type *type, const struct expr *value);
/* The text of a statement expression: the block's statements, then `value`. */
const char *opencl_sequence(struct printer *printer, struct stmt *block, struct expr *value);
/* Appends the declaration of a temporary to `block`, and returns the temporary. */
struct expr *opencl_keep(struct arena *arena, struct stmt *block, const char *name, struct expr *value);
/* The pointer to the acc_context. */
const char *opencl_context(struct printer *printer);
const char *opencl_heap_context(struct printer *printer);

/* ---- numbers.c ---- */

/* Complex numbers and long double are structs of the library's. */
bool type_is_emulated(const struct type *type);
/* The type in which the device computes: long double becomes double. */
const struct type *type_computed(struct arena *arena, const struct type *type);
const struct type *type_complex_double(struct arena *arena);
const char *opencl_type(struct printer *printer, const struct type *type);
const char *opencl_test(struct printer *printer, const struct expr *expr);
/* Constants, conversions and operators. Like the others that print a node, it returns null to leave it as it is in C.
 */
const char *opencl_number(struct printer *printer, const struct expr *expr);

/* ---- places.c ---- */

/* Addresses, subscripts, members, and the assignments that OpenCL C lacks. */
const char *opencl_place(struct printer *printer, const struct expr *expr);
bool variable_is_local_memory(const struct variable *variable);

/* ---- initializers.c ---- */

const char *opencl_initializer(struct printer *printer, const struct expr *expr);
/* These return false if the statement is as it is in C. */
bool opencl_print_initialized(struct printer *printer, const struct stmt *declaration);
bool opencl_print_array_copy(struct printer *printer, const struct stmt *stmt);

/* ---- calls.c and output.c ---- */

const char *opencl_call(struct printer *printer, const struct expr *call);
/* Null unless `name` is of a library function that prints or stops the program. */
const char *opencl_output(struct printer *printer, const struct expr *call, const char *name);

/* ---- gangs.c ---- */

/* Shared loops, barriers, and variables in provided memory. Returns false for any other statement. */
bool opencl_print_gang_stmt(struct printer *printer, const struct stmt *stmt);
void opencl_print_heap_release(struct printer *printer);

/* ---- atomics.c ---- */

void opencl_print_atomic(struct printer *printer, const struct atomic_text *atomic);

#endif

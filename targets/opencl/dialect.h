/* OpenCL C as a dialect of the shared printer, over the device library in runtime/libacc/drivers/opencl/library. What
 * no device can do is refused where it would be printed. */
#ifndef TARGETS_OPENCL_DIALECT_H
#define TARGETS_OPENCL_DIALECT_H

#include "lowering/device_code.h"
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

/* Code that a lane runs without the others, and can therefore leave alone: a lane loop, or a leader's statements. */
struct stretch {
    int number;
    bool is_open, is_left;
};

/* The kernel or routine being printed: the printer's context. */
struct opencl_function {
    struct device_code *code;
    struct device_function *function;
    const struct schedule *schedule; /* null in a routine that is not a lane version */
    size_t offset;                   /* of the statement being printed */
    bool uses_context;
    uint64_t slot_bytes;    /* of the widest value that lanes exchange */
    stmt_list heap_arrays;  /* their declarations, in the order of the `acc_array_N` that hold them */
    struct stretch stretch; /* the one being printed, or the last */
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
const char *opencl_refuse_byte_swapped(struct printer *printer, const struct expr *where, const struct member *member);

/* ---- initializers.c ---- */

const char *opencl_initializer(struct printer *printer, const struct expr *expr);
/* These return false if the statement is as it is in C. */
bool opencl_print_initialized(struct printer *printer, const struct stmt *declaration);
bool opencl_print_array_copy(struct printer *printer, const struct stmt *stmt);

/* ---- calls.c and output.c ---- */

const char *opencl_call(struct printer *printer, const struct expr *call);
/* Null unless `name` is of a library function that prints. */
const char *opencl_output(struct printer *printer, const struct expr *call, const char *name);
/* The string literal that a pointer is, or null. */
const struct expr *opencl_literal(const struct expr *expr);

/* ---- function_pointers.c ---- */

const char *opencl_function_address(struct printer *printer, const struct expr *name);
const char *opencl_call_through_pointer(struct printer *printer, const struct expr *call);

/* ---- packets.c ---- */

/* What a call that prints returns, as in glibc. */
enum message_result { RESULT_NONE, RESULT_LENGTH, RESULT_CHARACTER, RESULT_ONE };

struct message_call {
    const struct expr *call;
    const char *kind;   /* of packet, which names the stream */
    const char *format; /* escaped as in a literal */
    size_t first, end;  /* of the call's operands that are values */
    enum message_result result;
};

const char *opencl_message(struct printer *printer, const struct message_call *call);
const char *opencl_stop(struct printer *printer, const struct expr *call, const char *kind);
/* An expression of no type that stops the program with an error at the line of `where`. */
const char *opencl_failure(struct printer *printer, const struct expr *where, const char *message);
/* The same in place of a call, with the call's type. */
const char *opencl_failing_call(struct printer *printer, const struct expr *call, const char *message);
const char *opencl_post(struct printer *printer, const struct expr *call);

/* ---- stopping.c ---- */

/* The kind of packet, for a library function that stops the program; else null. */
const char *opencl_stop_kind(const char *name);
/* The statement by which a work-item that has stopped goes on. */
const char *opencl_leave(struct printer *printer);
/* `text` is a call of a routine. If that may stop the program, the result also leaves when it has. */
const char *opencl_checked_call(struct printer *printer, const struct expr *call, const char *text);
/* Follows the declaration of an array on the heap, which stops the program if there is no room. */
void opencl_print_heap_check(struct printer *printer);
/* Where all lanes meet: they all leave if one has stopped. */
void opencl_print_stop_together(struct printer *printer);
/* False, and nothing to close, inside another stretch. Closing says whether a lane may have left early. */
bool opencl_open_stretch(struct printer *printer);
bool opencl_close_stretch(struct printer *printer);

/* ---- gangs.c ---- */

/* Shared loops, barriers, and variables in provided memory. Returns false for any other statement. */
bool opencl_print_gang_stmt(struct printer *printer, const struct stmt *stmt);
void opencl_print_heap_release(struct printer *printer);

/* ---- frames.c ---- */

bool opencl_is_lane_version(const struct function *function);
/* The arguments after the context, by which a lane version gets its local memory. */
const char *opencl_lend_memory(struct printer *printer);
/* Names a variable that lanes share in a routine. */
void opencl_print_frame_variable(struct printer *printer, const struct variable *handle);
/* These follow the printing of the body. The first says how much local memory a lane version needs, and the second
 * declares a kernel's. */
void opencl_print_memory_needs(struct printer *printer);
void opencl_print_local_memory(struct printer *printer);

/* ---- atomics.c ---- */

void opencl_print_atomic(struct printer *printer, const struct atomic_text *atomic);

#endif

/* The private header of this folder. OpenCL C is printed by the shared C printer (lowering/print/), with this dialect
 * overriding what differs. The code calls the device library in runtime/libacc/drivers/opencl/library. Anything that no
 * OpenCL device can do is reported as an error at the point where it would be printed. */
#ifndef TARGETS_OPENCL_DIALECT_H
#define TARGETS_OPENCL_DIALECT_H

#include "lowering/device_code.h"
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

/* A stretch is code that a lane runs without meeting the other lanes at a barrier: a lane loop, or statements that only
 * the first lane runs. A lane that stops the program can jump to the end of its stretch (stopping.c). */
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
    stmt_list heap_arrays;  /* declarations of the arrays on the heap; item N is held in `acc_array_N` */
    struct stretch stretch; /* the stretch being printed, or the most recent one */
};

extern const struct dialect opencl_dialect;

/* ---- dialect.c ---- */

struct opencl_function *opencl_current(const struct printer *printer);
/* Reports that `what` cannot run on OpenCL, and returns placeholder text. `where` may be null. */
const char *opencl_refuse(struct printer *printer, const struct expr *where, const char *what, const char *remedy);
/* Makes a node that prints as `text`. The text must bind as tightly as a postfix expression. */
struct expr *opencl_verbatim(struct printer *printer, const struct type *type, const char *text);
/* `value` converted to `type` by a cast, as an argument. */
const char *opencl_argument(struct printer *printer, const struct type *type, const struct expr *value);
/* The text of a statement expression: the block's statements, then `value`. */
const char *opencl_sequence(struct printer *printer, struct stmt *block, struct expr *value);
/* Appends the declaration of a temporary to `block`, and returns the temporary. */
struct expr *opencl_keep(struct arena *arena, struct stmt *block, const char *name, struct expr *value);
/* These return the name of the pointer to the acc_context. The second also records that the function uses the heap. */
const char *opencl_context(struct printer *printer);
const char *opencl_heap_context(struct printer *printer);

/* ---- numbers.c ---- */

/* Whether the type is complex or long double. The device library represents those as structs. */
bool type_is_emulated(const struct type *type);
/* The type in which the device computes: long double becomes double. */
const struct type *type_computed(struct arena *arena, const struct type *type);
const struct type *type_complex_double(struct arena *arena);
const char *opencl_type(struct printer *printer, const struct type *type);
const char *opencl_test(struct printer *printer, const struct expr *expr);
/* Prints constants, conversions and operators. Like the other functions that print a node, it returns null if the node
 * should be printed as ordinary C. */
const char *opencl_number(struct printer *printer, const struct expr *expr);

/* ---- places.c ---- */

/* Addresses, subscripts, members, and the assignments that OpenCL C lacks. */
const char *opencl_place(struct printer *printer, const struct expr *expr);
bool variable_is_local_memory(const struct variable *variable);
const char *opencl_refuse_byte_swapped(struct printer *printer, const struct expr *where, const struct member *member);

/* ---- initializers.c ---- */

const char *opencl_initializer(struct printer *printer, const struct expr *expr);
/* These return false if the statement should be printed as ordinary C. */
bool opencl_print_initialized(struct printer *printer, const struct stmt *declaration);
bool opencl_print_array_copy(struct printer *printer, const struct stmt *stmt);

/* ---- calls.c and output.c ---- */

const char *opencl_call(struct printer *printer, const struct expr *call);
/* Prints a call of printf or a related function. Returns null if `name` is not one of those. */
const char *opencl_output(struct printer *printer, const struct expr *call, const char *name);
/* Returns the string literal if the pointer expression is one, or else null. */
const struct expr *opencl_literal(const struct expr *expr);

/* ---- function_pointers.c ---- */

const char *opencl_function_address(struct printer *printer, const struct expr *name);
const char *opencl_call_through_pointer(struct printer *printer, const struct expr *call);

/* ---- packets.c ---- */

/* What a call that prints returns, as in glibc. */
enum message_result { RESULT_NONE, RESULT_LENGTH, RESULT_CHARACTER, RESULT_ONE };

struct message_call {
    const struct expr *call;
    const char *kind;   /* the kind of packet, which says whether it is for stdout or stderr */
    const char *format; /* escaped as in a literal */
    size_t first, end;  /* the range of the call's operands that hold the values to print */
    enum message_result result;
};

const char *opencl_message(struct printer *printer, const struct message_call *call);
const char *opencl_stop(struct printer *printer, const struct expr *call, const char *kind);
/* Returns a void expression that stops the program with an error at the line of `where`. */
const char *opencl_failure(struct printer *printer, const struct expr *where, const char *message);
/* The same in place of a call, with the call's type. */
const char *opencl_failing_call(struct printer *printer, const struct expr *call, const char *message);
const char *opencl_post(struct printer *printer, const struct expr *call);

/* ---- stopping.c ---- */

/* The kind of packet, for a library function that stops the program; else null. */
const char *opencl_stop_kind(const char *name);
/* The statement that a work-item runs once it has stopped the program: a return, or a jump to the end of its
 * stretch. */
const char *opencl_leave(struct printer *printer);
/* Wraps `text`, a call of a routine. If the routine may stop the program, the result tests for that and leaves too. */
const char *opencl_checked_call(struct printer *printer, const struct expr *call, const char *text);
/* Prints the test that follows the allocation of an array on the heap, which stops the program if the heap is full. */
void opencl_print_heap_check(struct printer *printer);
/* Prints code for a point that all lanes reach: if any lane has stopped, they all leave. */
void opencl_print_stop_together(struct printer *printer);
/* Opening returns false if a stretch is open already, and there is then nothing to close. Closing returns whether a
 * lane may have left the stretch early. */
bool opencl_open_stretch(struct printer *printer);
bool opencl_close_stretch(struct printer *printer);

/* ---- gangs.c ---- */

/* Prints parallel loops, barriers, and declarations of variables in local, scratch or heap memory. Returns false for
 * any other statement. */
bool opencl_print_gang_stmt(struct printer *printer, const struct stmt *stmt);
void opencl_print_heap_release(struct printer *printer);

/* ---- frames.c ---- */

bool opencl_is_lane_version(const struct function *function);
/* The arguments after the context, by which a lane version gets its local memory. */
const char *opencl_lend_memory(struct printer *printer);
/* Declares a pointer to a variable that a routine's lanes share, which lives in `acc_frame`. */
void opencl_print_frame_variable(struct printer *printer, const struct variable *handle);
/* Call these after the body has been printed. The first prints how much local memory a routine's lane version needs.
 * The second declares a kernel's local memory. */
void opencl_print_memory_needs(struct printer *printer);
void opencl_print_local_memory(struct printer *printer);

/* ---- atomics.c ---- */

void opencl_print_atomic(struct printer *printer, const struct atomic_text *atomic);

#endif

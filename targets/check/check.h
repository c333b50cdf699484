/* Prints the references for -acc=check. A reference is a sequential C version of a kernel or routine. It reports its
 * memory accesses, parallel loops and library calls to the run-time checker (runtime/include/accc_check.h), which looks
 * for mistakes and compares the reference's results with the kernel's. */
#ifndef TARGETS_CHECK_CHECK_H
#define TARGETS_CHECK_CHECK_H

#include "lowering/print/printer.h"

/* Prints all references at file scope, after the module's tables, with a constructor that registers them. */
void check_print_references(struct printer *printer);

/* ---- For this folder ---- */

/* The reference being printed. This is the printer's context. */
struct reference {
    const struct kernel *kernel; /* null for a routine's reference */
    const struct function *routine;
    variable_list watched;          /* variables whose loads and stores go through the checker */
    size_t offset;                  /* of the statement being printed */
    const struct stmt *plain;       /* a statement to print as ordinary C */
    const struct expr *discarded;   /* an expression whose value is not used */
    const struct expr *atomic;      /* the location of the atomic construct being printed, or null */
    unsigned load_mode, store_mode; /* how to report accesses to that location */
};

extern const struct dialect check_dialect;

/* The expression's position, as the two arguments `"file", line`. */
const char *check_position(struct printer *printer, const struct expr *expr);
/* The index of the kernel parameter that holds the pointer variable or, with `is_object`, that points to the variable.
 * Returns -1 if there is none. */
int check_parameter(const struct reference *reference, const struct variable *variable, bool is_object);

/* What is printed between these two becomes a statement expression. */
struct block {
    struct text text, *outer;
    size_t scope;
};
void check_open_block(struct printer *printer, struct block *block);
const char *check_close_block(struct printer *printer, struct block *block);

void check_print_exemptions(struct printer *printer, reduction_list exempt);

/* Returns an expression, of the same type as `expr`, that abandons the check of this launch. */
const char *check_give_up(struct printer *printer, const struct expr *expr, const char *reason);

/* ---- accesses.c ---- */

bool check_is_in_memory(struct printer *printer, const struct expr *expr);
/* Prints an lvalue without loading from it, as for the operand of `&`. */
const char *check_print_place(struct printer *printer, const struct expr *lvalue);
const char *check_print_load(struct printer *printer, const struct expr *lvalue);
/* Prints an assignment or an increment. */
const char *check_print_store(struct printer *printer, const struct expr *change);
/* Declares a struct accc_check_access for the bytes behind a pointer argument, and returns its address. */
const char *check_print_byte_access(struct printer *printer, const struct expr *pointer);

/* ---- parts.c ---- */

/* Declares the array of struct accc_check_part for a type. Returns "name, count". */
const char *check_declare_parts(struct printer *printer, const struct type *type);

/* ---- calls.c ---- */

const char *check_print_call(struct printer *printer, const struct expr *call);
/* The name of the routine's reference. Null unless it has one in this file, or may have one in another. */
const char *check_routine_name(struct printer *printer, const struct function *routine);
/* The function's type, with `void *` for each pointer to a variable-length array. */
const struct type *check_routine_type(struct arena *arena, const struct function *routine);
/* Wraps a value so that the checker is told that a device may round it differently. */
const char *check_print_inexact(struct printer *printer, const struct type *type, const char *value);

#endif

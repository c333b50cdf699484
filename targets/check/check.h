/* The references of -acc=check: for each kernel and routine, a sequential C function whose accesses to memory, parallel
 * loops and library calls go through the checker of runtime/include/accc_check.h. */
#ifndef TARGETS_CHECK_CHECK_H
#define TARGETS_CHECK_CHECK_H

#include "lowering/print/printer.h"

/* At file scope, after the module. It registers them too. */
void check_print_references(struct printer *printer);

/* ---- For this folder ---- */

/* The printer's context. */
struct reference {
    const struct kernel *kernel; /* or else */
    const struct function *routine;
    variable_list watched;          /* whose own storage is used through the checker */
    size_t offset;                  /* of the statement being printed */
    const struct stmt *plain;       /* left to the printer */
    const struct expr *discarded;   /* its value is not used */
    const struct expr *atomic;      /* the location of the atomic construct being printed, or null */
    unsigned load_mode, store_mode; /* of that location */
};

extern const struct dialect check_dialect;

/* "file", line */
const char *check_position(struct printer *printer, const struct expr *expr);
/* The position of the kernel's parameter that is the pointer, or that leads to the object; or -1. */
int check_parameter(const struct reference *reference, const struct variable *variable, bool is_object);

/* What is printed between these two becomes a statement expression. */
struct block {
    struct text text, *outer;
    size_t scope;
};
void check_open_block(struct printer *printer, struct block *block);
const char *check_close_block(struct printer *printer, struct block *block);

void check_print_exemptions(struct printer *printer, reduction_list exempt);

/* An expression of that type which leaves the launch unchecked. */
const char *check_give_up(struct printer *printer, const struct expr *expr, const char *reason);

/* ---- accesses.c ---- */

bool check_is_in_memory(struct printer *printer, const struct expr *expr);
/* The lvalue itself, which is not loaded. */
const char *check_print_place(struct printer *printer, const struct expr *lvalue);
const char *check_print_load(struct printer *printer, const struct expr *lvalue);
/* An assignment or an increment. */
const char *check_print_store(struct printer *printer, const struct expr *change);
/* A pointer to the description of an access to the bytes at a pointer. */
const char *check_print_byte_access(struct printer *printer, const struct expr *pointer);

/* ---- parts.c ---- */

/* Declares the array of struct accc_check_part for a type. Returns "name, count". */
const char *check_declare_parts(struct printer *printer, const struct type *type);

/* ---- calls.c ---- */

const char *check_print_call(struct printer *printer, const struct expr *call);
/* Null unless the routine has a reference here, or may have one in another file. */
const char *check_routine_name(struct printer *printer, const struct function *routine);
/* The function's type, with `void *` for each pointer to a variable-length array. */
const struct type *check_routine_type(struct arena *arena, const struct function *routine);
/* Tells the checker of a value that a device may round otherwise. */
const char *check_print_inexact(struct printer *printer, const struct type *type, const char *value);

#endif

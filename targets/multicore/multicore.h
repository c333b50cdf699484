/* Prints the plan as C for the host compiler: the kernels that the thread pool runs, and the bodies of routines that
 * lowering has changed. */
#ifndef TARGETS_MULTICORE_MULTICORE_H
#define TARGETS_MULTICORE_MULTICORE_H

#include "lowering/print/printer.h"

extern const struct dialect multicore_dialect;
extern const char multicore_library_text[];

/* The name of a parameter's field in the kernel's struct of arguments. */
const char *parameter_field(struct arena *arena, const struct kernel *kernel, size_t position);
/* `struct __acc_arguments_NAME`, which needs none of the user's types. */
void multicore_print_arguments(struct printer *printer, const struct kernel *kernel);
/* Prints `__acc_run_NAME`, and `__acc_finish_NAME` if the gangs' results must be combined. */
void multicore_print_kernel(struct printer *printer, const struct kernel *kernel);
/* Returns the text that replaces the routine's original body. */
const char *multicore_routine_body(struct plan *plan, const struct function *function);

/* ---- For this folder ---- */

/* Both return null for what is not a vector type or instruction. */
const char *multicore_vector_type(struct printer *printer, const struct type *type);
const char *multicore_print_instruction(struct printer *printer, const struct expr *call);
/* An expression that orders streaming stores before what follows. */
const char *multicore_store_fence(const struct plan *plan);

/* Consecutive iterations of a group's innermost loop. */
struct row {
    const struct printed_loop *loop;
    const struct stmt *stmt;
    const char *next, *end; /* numbers of iterations; `next` is the name of a variable */
};

/* Reserves the names of the functions and globals that the vector code uses, so that no temporary hides them. */
void multicore_reserve_row_names(struct printer *printer, const struct stmt *body);
void multicore_print_row(struct printer *printer, const struct row *row);

void multicore_print_loop(struct printer *printer, const struct stmt *loop);

#endif

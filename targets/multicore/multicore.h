/* The plan as C for the host compiler: kernels that the pool runs, and routines that differ from what was written. */
#ifndef TARGETS_MULTICORE_MULTICORE_H
#define TARGETS_MULTICORE_MULTICORE_H

#include "lowering/print/printer.h"

extern const struct dialect multicore_dialect;
extern const char multicore_library_text[];

/* The field of the kernel's struct of arguments. */
const char *parameter_field(struct arena *arena, const struct kernel *kernel, size_t position);
/* `struct __acc_arguments_NAME`, which needs none of the user's types. */
void multicore_print_arguments(struct printer *printer, const struct kernel *kernel);
/* `__acc_run_NAME` and, if it has that step, `__acc_finish_NAME`. */
void multicore_print_kernel(struct printer *printer, const struct kernel *kernel);
/* To stand in place of the body that was written. */
const char *multicore_routine_body(struct plan *plan, const struct function *function);

/* ---- For this folder ---- */

/* Adds to what the code needs: libmvec's function under that name, or the copy of a routine. */
void multicore_declare_vector_version(struct printer *printer, const struct function *version);

/* Consecutive iterations of a group's innermost loop. */
struct row {
    const struct printed_loop *loop;
    const struct loop_plan *plan; /* the group's */
    const struct stmt *stmt;
    const char *next, *end; /* iterations; `next` is a variable */
    /* Set by multicore_print_row: the loop's body, and the prefetching that it has taken out of that or null. */
    const struct stmt *body, *prefetching;
};

void multicore_print_row(struct printer *printer, struct row *row);
/* Only inside a strip of lanes, where the printer has a context. */
void multicore_print_stream(struct printer *printer, const struct stmt *stream);

void multicore_print_loop(struct printer *printer, const struct stmt *loop);

#endif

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

void multicore_print_loop(struct printer *printer, const struct stmt *loop);

#endif
